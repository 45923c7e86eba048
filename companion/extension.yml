schema_version: '1.0'
extension:
  id: sdd
  name: sdd
  version: 0.3.0
  description: Short, ranked, auditable Context Packs for spec-driven development
    with coding agents
requires:
  speckit_version: '>=1.2'
provides:
  commands:
  - name: speckit.sdd.context
    file: skills/sdd-companion/SKILL.md
hooks:
  before_specify:
    command: speckit.sdd.context
    optional: false
  before_clarify:
    command: speckit.sdd.context
    optional: false
  before_plan:
    command: speckit.sdd.context
    optional: false
  before_tasks:
    command: speckit.sdd.context
    optional: false
  before_analyze:
    command: speckit.sdd.context
    optional: false
  before_implement:
    command: speckit.sdd.context
    optional: false
  before_converge:
    command: speckit.sdd.context
    optional: false
