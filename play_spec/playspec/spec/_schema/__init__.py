"""The JSON Schema of a spec: its definition, the edition for editors, and validation."""

from pathlib import Path

SCHEMA_PATH = Path(__file__).parent.parent / "play_spec.schema.json"
