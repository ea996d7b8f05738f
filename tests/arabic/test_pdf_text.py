import io

import pytest
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from hybrid_kie.reading import read

READ = "سلام (كبير) 330 مل  12.50"
LETTERS = "لم 330 (ريبك) مالس"  # from left to right
FORMS = "\ufede\ufee3 330 (\ufeae\ufef4\ufe92\ufedb) \ufee1\ufefc\ufeb3"  # the same, shaped, with a ligature


@pytest.mark.parametrize("printed", [LETTERS, FORMS])
@pytest.mark.parametrize("stored", ["whole", "by word from the right", "by letter from the right"])
def test_the_text_is_the_same_however_it_is_stored(engine, face, printed, stored):
    pdfmetrics.registerFont(ttfonts.TTFont("Arabic", face))
    canvas = Canvas(file := io.BytesIO(), (300, 100), initialFontName="Arabic")
    pieces = {"whole": [printed], "by word from the right": [f"{word} " for word in printed.split()]}.get(
        stored, printed
    )
    right = 280
    for piece in reversed(pieces):
        canvas.drawRightString(right, 50, piece)
        right -= canvas.stringWidth(piece)
    canvas.drawString(20, 50, "12.50")
    canvas.save()
    document = next(read(file.getvalue(), engine)).document
    assert (document.text, document.pages[0].exact) == (READ, True)
    assert document.lines[0].chars[0][0] > 260 > 60 > document.lines[0].chars[-1][2]
