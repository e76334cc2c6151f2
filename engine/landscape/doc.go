// Package landscape surveys a network's error along one or two axes through its weights.
package landscape
