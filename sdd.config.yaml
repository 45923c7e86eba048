rules:
  code-cites-missing-adr: off # comments here give made-up ADR numbers as examples
