- id: sdd-check
  name: sdd check
  description: Check the specs, plans and ADRs that a commit changes.
  entry: sdd check
  language: python
  files: '\.(md|mdc|markdown|ya?ml)$'
  require_serial: true
