- id: bailli-check
  name: bailli check
  description: Find the mistakes in rule files. For an included file or a sheet, check the games that read it.
  entry: bailli check --skip-unused-sheets
  language: python
  files: (?i)\.(rules|csv|tsv|tab|txt|xlsx|xlsm)$
  require_serial: true

- id: bailli-fmt
  name: bailli fmt --check
  description: Refuse rule files and playthroughs that are not in the standard layout.
  entry: bailli fmt --check
  language: python
  files: \.(rules|play)$
