- id: sdd-check
  name: sdd check
  description: Check the specs, plans, ADRs and code that a commit changes.
  entry: sdd check
  language: python
  types: [text]
  require_serial: true
