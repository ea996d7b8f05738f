import numpy as np
import pytest

from hybrid_kie.ocr import quad_of
from hybrid_kie.ocr.recogniser import Recogniser
from training.arabic.fonts import ARABIC, HELD_OUT, LATIN, Fonts
from training.arabic.lines import HEIGHT, Lines
from training.arabic.words import CHARACTERS, Words, label_of


@pytest.fixture
def lines(face, draw_rows, tmp_path):
    (tmp_path / "words.dic").write_text("كتاب/12\nمدرسة\n", encoding="utf-8")
    fonts = Fonts({face.stem: 1}, [face.parent])
    return Lines(fonts, fonts, Words(tmp_path / "words.dic"))


def test_no_held_out_family_is_trained_on():
    families = {name.replace("_", "-").split("-")[0] for name in HELD_OUT}
    assert not [name for name in ARABIC | LATIN if name.startswith(tuple(families))]


def test_labels_run_as_on_paper():
    assert label_of(["12.5", " ", "ســكر"]) == "12.5 ركس"


def test_lines_depend_only_on_the_seed(lines):
    first, again, other = (lines.batches(seed, count=4, size=16, longest=14) for seed in (1, 1, 2))
    assert [labels for _, labels in first] == [labels for _, labels in again] != [labels for _, labels in other]
    for (strips, labels), (same, _) in zip(first, again, strict=True):
        assert np.array_equal(strips, same) and strips.shape[:2] == (16, HEIGHT)
        assert set("".join(labels)) <= set(CHARACTERS + " ")


@pytest.mark.filterwarnings("ignore")
def test_training_resumes_and_its_export_runs(lines, tmp_path, monkeypatch, capsys):
    torch, _ = pytest.importorskip("torch"), pytest.importorskip("onnx")
    from training.arabic import export, train

    monkeypatch.setattr(train, "BATCHES", 1)
    monkeypatch.setattr(train, "BATCH", 4)
    train.train(straight := tmp_path / "straight.pt", lines, rounds=2, seed=0)
    for rounds in 1, 2:  # both within the warm-up, so that the rates are the same
        train.train(resumed := tmp_path / "resumed.pt", lines, rounds, seed=0)
    assert capsys.readouterr().out.count("loss") == 4
    torch.testing.assert_close(torch.load(resumed)[1], torch.load(straight)[1])
    export.export(resumed, tmp_path / "model.onnx")
    [box] = Recogniser(tmp_path / "model.onnx").read(np.zeros((32, 90, 3), np.uint8), [quad_of(0, 0, 90, 32)])
    assert set(box.text) <= set(CHARACTERS + " ")
