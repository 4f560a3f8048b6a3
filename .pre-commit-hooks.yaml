- id: playspec-validate
  name: validate play specs
  description: Lists every error in each spec whose play_spec.json, sheet or .play file changed.
  entry: playspec validate --skip-unused
  language: python
  files: (?i)((^|/)play_spec\.json|\.(play|csv|tsv|xlsx))$
  require_serial: true
  verbose: true
- id: playspec-check
  name: check play specs
  description: Runs scenarios and seeds on Python and Node, and holds the locks. Starts no port.
  entry: playspec check --hosts py,ts
  language: python
  files: (?i)(\.(json|play|csv|tsv|xlsx)|(^|/)playspec\.toml)$
  pass_filenames: false
  verbose: true # Or a pass would hide its warnings, and what it left out.
