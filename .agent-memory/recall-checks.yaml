checks:
  - task: should the CLI bundle be an ES module instead of CommonJS
    loads: [the-cli-bundle-is-commonjs-446609]
  - path: [src/store/yaml/read.ts]
    loads: [header-values-stay-text-f08f40]
