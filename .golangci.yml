version: "2"
linters:
  enable: [depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard:
      rules:
        api:
          files: ["**/api/*.go", "!**/cmd/**", "!$test"]
          deny:
            - {pkg: github.com/netbreed/netbreed/store, desc: handlers go through the service}
            - {pkg: gorm.io, desc: handlers go through the service}
        service:
          files: ["**/service/**", "!$test"]
          deny:
            - {pkg: github.com/gin-gonic, desc: HTTP belongs in api}
            - {pkg: github.com/netbreed/netbreed/api, desc: imports point down}
            - {pkg: gorm.io, desc: queries belong in store}
        store:
          files: ["**/store/**"]
          deny:
            - {pkg: github.com/netbreed/netbreed/service, desc: imports point down}
        engine:
          files: ["**/engine/**"]
          deny:
            - {pkg: github.com/netbreed/netbreed/api, desc: the engine only computes}
            - {pkg: github.com/netbreed/netbreed/service, desc: the engine only computes}
            - {pkg: github.com/netbreed/netbreed/store, desc: the engine only computes}
            - {pkg: github.com/gin-gonic, desc: the engine only computes}
            - {pkg: gorm.io, desc: the engine only computes}
        json:
          files: ["!$test", "!**/cmd/bench/**", "!**/docs/**"]
          deny:
            - {pkg: encoding/json, desc: "go-json-experiment/json reads requests, and its v1 does all that encoding/json would"}
        kernel:
          files: ["**/engine/kernel/**", "!$test"]
          deny:
            - {pkg: github.com/netbreed/netbreed, desc: kernels stand alone}
        nn:
          files: ["**/engine/nn/**", "!$test"]
          deny:
            - {pkg: github.com/netbreed/netbreed/engine/train, desc: a network knows no trainer}
            - {pkg: github.com/netbreed/netbreed/engine/mixture, desc: a network knows no trainer}
        evolve:
          files: ["**/engine/evolve/**"]
          deny:
            - {pkg: github.com/netbreed/netbreed/engine/nn, desc: operators on networks belong in breed}
  exclusions:
    generated: strict
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
