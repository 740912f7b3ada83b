- id: flicker-check
  name: agent config is fresh
  description: Fails when the generated agent files differ from what flicker.lock records.
  entry: flicker harness sync --check --offline
  language: system
  pass_filenames: false
  always_run: true
