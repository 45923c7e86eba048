version: 1
orchestration:
  name: Reminders
  slug: reminders
  created_at: "2025-05-12"
  state: done
artifacts:
  prd:
    file: 02-prd.md
    state: approved
    sha256: a262278efcc84b58ca8c7a4c088748a73bd0334cfbe2cd0de33f82f56f1f2f26
  techspec:
    file: 03-techspec.md
    state: approved
    sha256: 04fa5a56add0079f97bf8417d8560b5eb737544982dc4962d923ad8a22e5a4e6
