# require_serial: one run analyses each package once, and uses all cores by itself.
- id: perflint
  name: perflint
  description: Report performance costs in the staged Go files.
  entry: perflint
  language: golang
  types: [go]
  require_serial: true

- id: perflint-fix
  name: perflint -fix
  description: Apply perflint's fixes to the staged Go files.
  entry: perflint -fix
  language: golang
  types: [go]
  require_serial: true
