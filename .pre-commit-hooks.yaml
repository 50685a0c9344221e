- id: bailli-check
  name: bailli check
  description: Find the mistakes in rule files. For an included file, check the game that includes it.
  entry: bailli check
  language: python
  files: \.rules$
  require_serial: true

- id: bailli-fmt
  name: bailli fmt --check
  description: Refuse rule files and playthroughs that are not in the standard layout.
  entry: bailli fmt --check
  language: python
  files: \.(rules|play)$
