- id: playspec-validate
  name: validate play specs
  description: Lists every error in each changed play_spec.json.
  entry: playspec validate
  language: python
  files: (^|/)play_spec\.json$
  verbose: true
- id: playspec-check
  name: check play specs
  description: Runs scenarios and seeds on Python and Node, and holds the locks. Starts no port.
  entry: playspec check --hosts py,ts
  language: python
  files: (\.(json|csv|tsv|xlsx)|(^|/)playspec\.toml)$
  pass_filenames: false
  verbose: true # Or a pass would hide its warnings, and what it left out.
