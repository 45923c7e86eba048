version: 1
orchestration:
  name: Lending
  slug: lending
  created_at: "2025-02-03"
  state: done
artifacts:
  prd:
    file: 02-prd.md
    state: approved
    sha256: 9351ef593af8c05708c98148bc5ebf9cf1d48959bbdf40e3953ef12a92fa377a
  techspec:
    file: 03-techspec.md
    state: approved
    sha256: 9c86ac386a6cafad666c4dd112945f125655a1dad2a0c71dbc221f857c3ff41a
