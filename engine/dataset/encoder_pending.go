package dataset

import "errors"

// Categorised returns c as a category.
func Categorised(c *Column) (*Column, error) {
	if full, ok := any(c).(interface{ AsCategory() (*Column, error) }); ok {
		return full.AsCategory()
	}
	if c.Type == Category {
		return c, nil
	}
	return nil, errors.New("not a category")
}
