"""`playspec lsp`, through a real client that has Neovim's or VS Code's capabilities."""

import asyncio
import json
import sys

import pytest
import pytest_lsp
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")

RULES = """\
## Air for a dive.
param tank = 12, min 2
table Find(worth: int), rows "finds.csv":
    column effect(): air += 1
record Shark(teeth: int)
state net: [Find]
state shark: Shark
resource air = tank
event found(find: Find), text "🦈🦈 {find.worth}"
## Twice as much.
function double(n: int) -> int: return n * 2
verb dive(depth in range(3)):
    let prize = main.pick(Find)
    air -= double(tank) + prize.worth + Find.pearl.worth + len(net)
    emit found(prize)
    # here
rule cheer, on found: air += 1
"""
SPEC = {"spec_version": 1, "id": "dive", "include": ["rules.play"]}
SPEC["verbs"] = {"rest": {"args": ["n in range(2)"], "do": ["air += tank"]}}
FILES = {
    "rules.play": RULES,
    "play_spec.json": json.dumps(SPEC, indent=1),
    "finds.csv": "id,worth\npearl,2\ngold,5\n",
}
COMMAND = [sys.executable, "-m", "playspec.cli", "lsp"]


@pytest_lsp.fixture(
    scope="module", loop_scope="module", config=pytest_lsp.ClientServerConfig(COMMAND)
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.versions = client, folder, {}

    def uri(self, name):
        return (self.folder / name).as_uri()

    def show(self, name, old="", new=""):
        """Opens or edits the file without saving. Gives the document, and the place of the ‸."""
        marked = FILES.get(name, "").replace(old or new.replace("‸", ""), new, 1) or new
        text, uri = marked.replace("‸", ""), self.uri(name)
        version = self.versions[name] = self.versions.get(name, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(uri, name.rpartition(".")[2], version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            document = types.VersionedTextDocumentIdentifier(version, uri)
            changes = [types.TextDocumentContentChangeWholeDocument(text)]
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, changes)
            )
        before = marked.partition("‸")[0].split("\n")
        position = types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)
        return {"text_document": types.TextDocumentIdentifier(uri), "position": position}

    async def problems(self, name):
        """The next that are published for the file."""
        self.client.diagnostics.pop(self.uri(name), None)
        async with asyncio.timeout(60):
            while self.uri(name) not in self.client.diagnostics:
                await asyncio.sleep(0.01)
        return list(self.client.diagnostics[self.uri(name)])


@pytest.fixture
def editor(client, tmp_path):
    (tmp_path / ".git").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    editor = Editor(client, tmp_path)
    yield editor
    for name in editor.versions:
        document = types.TextDocumentIdentifier(editor.uri(name))
        client.text_document_did_close(types.DidCloseTextDocumentParams(document))


@pytest.mark.parametrize(
    ("name", "old", "new", "hint"),
    [
        ("rules.play", "{find.worth}", "{find.‸wroth}", "did you mean 'worth'"),
        ("rules.play", "12, min", "12 ‸min", "a comma is missing"),
        ("play_spec.json", "+= tank", "+= ‸tnak", "did you mean 'tank'"),
    ],
)
async def test_errors_come_and_go_as_one_types(editor, name, old, new, hint):
    place = editor.show(name, old, new)
    [error] = await editor.problems(name)
    assert hint in error.message and error.range.start == place["position"]
    assert error.range.end.character > error.range.start.character + 2
    editor.show(name)
    assert await editor.problems(name) == []


async def test_a_sheet_that_another_program_saves(editor, client):
    editor.show("rules.play")
    assert await editor.problems("rules.play") == []
    (editor.folder / "finds.csv").write_text("id,worth\npearl,2-5\n")
    change = types.FileEvent(editor.uri("finds.csv"), types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    [error] = await editor.problems("finds.csv")
    assert "cell B2" in error.message and error.range.start.line == 1


async def test_files_of_no_spec(editor):
    editor.show("stray.play", new="verbb go()")
    note, error = await editor.problems("stray.play")
    assert "no spec includes" in note.message and "did you mean 'verb'" in error.message
    editor.show("tsconfig.json", new='{"extends": "./base.json"}')
    assert await editor.problems("tsconfig.json") == []


@pytest.mark.parametrize(
    ("name", "marked", "shown", "file", "line"),
    [
        ("rules.play", "double(ta‸nk)", "tank: int = 12, min 2\n```\nAir for", "rules.play", 1),
        ("rules.play", "-= ‸double", "double(n: int) -> int\n```\nTwice", "rules.play", 10),
        ("rules.play", "+ ‸prize", "prize: Find", "rules.play", 12),
        ("rules.play", "let ‸prize", "prize: Find", None, None),
        ("rules.play", "{find.‸worth", "Find.worth: int", "rules.play", 2),
        ("rules.play", "Find.‸pearl", "row Find.pearl, worth 2", "finds.csv", 1),
        ("rules.play", "‸Find.pearl", "table Find(worth: int)", "rules.play", 2),
        ("rules.play", "shark: ‸Shark", "record Shark(teeth: int)", "rules.play", 4),
        ("rules.play", "on ‸found", "event found(find: Find)", "rules.play", 8),
        ("rules.play", "emit ‸found", "event found(find: Find)", "rules.play", 8),
        ("rules.play", "double(‸n:", "n: int", "rules.play", 10),
        ("rules.play", "12, ‸min", "The least value allowed.", None, None),
        ("rules.play", "‸len(", "len(xs: [T]) -> int", None, None),
        ("rules.play", "main.‸pick", "pick(xs: [T]) -> T", None, None),
        ("play_spec.json", "+= ‸tank", "Air for a dive.", "rules.play", 1),
    ],
)
async def test_hover_and_definition(editor, client, name, marked, shown, file, line):
    place = editor.show(name, new=marked)
    hover = await client.text_document_hover_async(types.HoverParams(**place))
    assert shown in hover.contents.value
    found = await client.text_document_definition_async(types.DefinitionParams(**place))
    assert (found and (found.uri, found.range.start.line)) == (file and (editor.uri(file), line))


@pytest.mark.parametrize(
    ("name", "old", "new", "offered", "not_offered"),
    [
        ("rules.play", "# here", "air = ta‸", "tank prize depth double len", "n find pearl"),
        ("rules.play", "# here", "‸", "air prize let emit", "pearl"),
        ("rules.play", "# here", "if max(1, prize.‸", "worth effect id", "tank pearl teeth"),
        ("rules.play", "# here", "net.push(Find.‸)", "pearl gold", "tank"),
        ("rules.play", "# here", "shark.‸", "teeth", "worth"),
        ("rules.play", "# here", "net.‸", "push take", "roll tank"),
        ("rules.play", "# here", "main.‸", "roll shuffle", "push"),
        ("rules.play", "# here", "emit ‸", "found", "tank"),
        ("rules.play", "# here", "# ta‸", "", "tank"),
        ("rules.play", "{find.worth}", "{find.‸}", "worth", "tank"),
        ("rules.play", "min 2", "min 2, ‸", "max", "tank"),
        ("rules.play", "shark: Shark", "shark: ‸", "Shark Find int", "tank"),
        ("rules.play", "rule cheer, on found: air += 1", "ru‸", "rule verb", "tank"),
        ("play_spec.json", "air += tank", "air += min(‸", "tank n", "prize"),
        ("play_spec.json", "air += tank", "air += net[0].‸", "worth", "tank"),
    ],
)
async def test_completion(editor, client, name, old, new, offered, not_offered):
    editor.show(name)
    place = editor.show(name, old, new)
    items = await client.text_document_completion_async(types.CompletionParams(**place))
    labels = {item.label for item in items}
    assert labels >= set(offered.split()) and labels.isdisjoint(not_offered.split())
