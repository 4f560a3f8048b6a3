"""Files as people save them, the bounds of a project, and writing without loss."""

import json
import os

import pytest

from playspec.spec import SpecError, load
from playspec.spec._files import json_value, read_text, write_atomic
from support.loading import HEAD, spec_text


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2))
    return path


def only_error(path):
    with pytest.raises(SpecError) as raised:
        load(path)
    [error] = raised.value.errors
    return error


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_encodings_and_line_ends_give_the_same_spec(tmp_path, encoding, line_end, mark):
    text = spec_text(title="骰子 🎲", setup=["let x = 1"])
    file = tmp_path / "我的 game.json"
    file.write_bytes((mark + text.replace("\n", line_end)).encode(encoding))
    spec = load(file)
    assert spec.flattened == json.loads(text)
    place = spec.locate("/setup/0")
    assert (place.line, place.column, place.text) == (7, 5, "let x = 1")


def test_a_legacy_encoding_is_refused_at_its_line(tmp_path):
    (tmp_path / "play_spec.json").write_bytes(spec_text(title="骰子").encode("gbk"))
    error = only_error(tmp_path)
    assert (error.line, error.hint) == (5, "save it with the UTF-8 encoding")


@pytest.mark.parametrize("name", ["absent.json", "x" * 5000, "nul\0.json", "."])
def test_an_unreadable_path_is_an_error(tmp_path, name):
    assert "file" in only_error(f"{tmp_path}/{name}").message


def test_the_size_limit(tmp_path):
    file = tmp_path / "play_spec.json"
    file.write_text(spec_text().ljust(16 * 2**20))
    assert load(file).id == "game"
    file.write_text(spec_text().ljust(16 * 2**20 + 1))
    assert "16 MB" in only_error(file).message


@pytest.mark.parametrize(
    "text",
    ['{"a": 1, "a": 2}', "[NaN]", "[1e999]", '"\\udc00"', "[" * 101 + "]" * 101, "[" * 10**5],
)
def test_other_json_is_as_strict_as_a_spec(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(SpecError) as raised:
        json_value(read_text(tmp_path / "a.json"), "a.json")
    assert raised.value.errors[0].line == 1


def test_errors_and_places_name_the_real_file(tmp_path):
    write(tmp_path / "base/part.json", {"rules": [{"id": "b", "do": "hp = 2"}]})
    base = HEAD | {"include": ["part.json"], "state": {"hp": "int"}}
    write(tmp_path / "base/play_spec.json", base)
    overlay = {
        "extends": "../base/play_spec.json",
        "rules": [{"id": "a", "$before": "b", "do": []}],
    }
    spec = load(write(tmp_path / "hard/play_spec.json", overlay))
    assert spec.locate("/rules/1/do").file == f"{tmp_path}/base/part.json"
    assert spec.locate("/rules/0/do").file == spec.path
    assert len(spec.files) == 3

    error = only_error(write(tmp_path / "hard/play_spec.json", overlay | {"state": {"hp": None}}))
    assert (error.file, error.line, error.at) == (f"{tmp_path}/base/part.json", 5, "/rules/1/do")


@pytest.mark.parametrize("link", [{"extends": "{}"}, HEAD | {"include": ["{}"]}])
@pytest.mark.parametrize("path", ["../../secret.json", "link.json", "folder/secret.json"])
def test_nothing_outside_the_repository_is_read(tmp_path, link, path):
    (tmp_path / "secret.json").write_text("hunter2")
    (tmp_path / "repo/.git").mkdir(parents=True)
    game = tmp_path / "repo/game"
    game.mkdir()
    (game / "link.json").symlink_to(tmp_path / "secret.json")
    (game / "folder").symlink_to(tmp_path)
    (game / "play_spec.json").write_text(json.dumps(link).replace('"{}"', json.dumps(path)))
    error = only_error(game)
    assert "outside" in error.message
    assert "hunter2" not in error.render()


def test_a_spec_that_is_a_link_out_of_its_repository_is_not_read(tmp_path):
    (tmp_path / "repo/.git").mkdir(parents=True)
    (tmp_path / "repo/play_spec.json").symlink_to(write(tmp_path / "other.json", HEAD))
    assert "outside" in only_error(tmp_path / "repo").message


def test_a_link_cannot_pass_another_kind_of_file_off_as_a_base(tmp_path):
    (tmp_path / "token.env").write_text("hunter2")
    (tmp_path / "link.json").symlink_to("token.env")
    os.mkfifo(tmp_path / "pipe.json")
    for base, cause in (("link.json", "other than a .json"), ("pipe.json", "regular")):
        assert cause in only_error(write(tmp_path / "a.json", {"extends": base})).message


def test_without_git_the_working_folder_widens_the_project(tmp_path, monkeypatch):
    write(tmp_path / "base.json", HEAD)
    spec = write(tmp_path / "a/b/play_spec.json", {"extends": "../../base.json"})
    monkeypatch.chdir(spec.parent)
    assert "outside" in only_error(".").message
    monkeypatch.chdir(tmp_path)
    assert load("a/b").id == "game"


def test_a_base_is_found_when_the_folder_is_reached_through_a_link(tmp_path):
    write(tmp_path / "games/base.json", HEAD)
    write(tmp_path / "games/hard/play_spec.json", {"extends": "../base.json"})
    (tmp_path / "shortcut").symlink_to("games/hard")
    assert load(tmp_path / "shortcut").id == "game"


def test_writing_keeps_modes_and_links(tmp_path):
    real, link = tmp_path / "new/real", tmp_path / "link"
    write_atomic(real, "old")
    real.chmod(0o750)
    link.symlink_to(real)
    write_atomic(link, "新\n")
    assert (read_text(real), real.stat().st_mode & 0o777) == ("新\n", 0o750)
    assert link.is_symlink()


def test_an_interrupted_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    file = tmp_path / "lock.json"
    file.write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomic(file, "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("lock.json", "old")]


def test_writing_over_a_folder_is_an_error(tmp_path):
    with pytest.raises(SpecError, match="cannot write"):
        write_atomic(tmp_path, "text")
