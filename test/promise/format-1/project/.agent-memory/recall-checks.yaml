checks:
  - task: when do seat holds expire
    loads: [seat-holds-expire-after-15-minutes-615f36]
