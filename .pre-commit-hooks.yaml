- id: flicker-check
  name: agent config is fresh
  description: Fails when the staged agent files differ from what the staged flicker.lock records.
  entry: flicker harness sync --check --offline --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
