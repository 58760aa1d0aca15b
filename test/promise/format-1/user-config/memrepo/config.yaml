retention:
  evidenceDays: 1000
