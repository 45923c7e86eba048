version: 1
orchestration:
  name: Waitlist
  slug: waitlist
  created_at: "2025-09-08"
  state: active
artifacts:
  prd:
    file: 02-prd.md
    state: approved
    sha256: e6712dc048160e1406c5ad4001b50cae4a9562ae3c06fc7f18107e80e5689588
