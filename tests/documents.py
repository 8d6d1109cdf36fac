"""Small documents, written out from their markup."""

import io
import zipfile
import zlib

from isogloss.formats.documents.reading import read_blocks
from isogloss.formats.files import InputFile

SCHEMAS = "http://schemas.openxmlformats.org"
WORD_NAMESPACES = {
    "w": "wordprocessingml/2006/main",
    "m": "officeDocument/2006/math",
    "r": "officeDocument/2006/relationships",
}
ODF_NAMESPACES = {name: name for name in ("office", "text", "style", "table")} | {
    "draw": "drawing",
    "fo": "xsl-fo-compatible",
}


def texts(path):
    return [block.plain for block in read_blocks(InputFile(path))]


def marked(path):
    """Each mark's kind, and the text under it."""
    blocks = read_blocks(InputFile(path))
    return [(m.kind, block.text[m.start : m.end]) for block in blocks for m in block.marks]


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts):
    return f"<w:p>{''.join(part if part.startswith('<') else run(part) for part in parts)}</w:p>"


def docx(body, *, is_strict=False, **parts):
    """`parts` holds the content of `styles`, `footnotes` and the like."""
    uris = {
        prefix: f"http://purl.oclc.org/ooxml/{path.replace('/2006', '')}"
        if is_strict
        else f"{SCHEMAS}/{path}"
        for prefix, path in WORD_NAMESPACES.items()
    }
    uris["mc"] = f"{SCHEMAS}/markup-compatibility/2006"
    names = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in uris.items())

    def links(targets):
        listed = "".join(
            f'<Relationship Id="{kind}" Type="{uris["r"]}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return (
            f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'
        )

    targets = {name: f"{name}.xml" for name in parts} | {"image": "../NULL"}
    parts["document"] = f"<w:body>{body}</w:body>"
    return zipped(
        {
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": links(targets),
            **{
                f"word/{name}.xml": f"<w:{name} {names}>{xml}</w:{name}>"
                for name, xml in parts.items()
            },
        }
    )


def odt(body, styles="", members=()):
    names = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in ODF_NAMESPACES.items()
    )
    content = (
        f'<office:document-content {names} xmlns:xlink="http://www.w3.org/1999/xlink">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"META-INF/manifest.xml": "<manifest/>", "content.xml": content, **dict(members)})


def epub(pages, members=()):
    """`pages` is by file name, in reading order. The one named nav is the table of contents."""
    items = "".join(
        f'<item id="p{at}" href="{name.replace(" ", "%20")}.xhtml" properties="{name}" '
        'media-type="application/xhtml+xml"/>'
        for at, name in enumerate(pages)
    )
    spine = "".join(f'<itemref idref="p{at}"/>' for at in range(len(pages)))
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/>'
            "</container>",
            "text/book.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"text/{name}.xhtml": pages[name] for name in sorted(pages)},
            **dict(members),
        }
    )


def pdf(*drawings):
    """A page for each drawing, which may use Helvetica as the font /F."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * at) for at in range(len(drawings)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 595 842]>>" % (len(drawings), kids),
    ]
    for drawing in drawings:
        stream = zlib.compress(drawing.encode("cp1252"), 1)
        page = b"<</Type/Page/Parent 2 0 R/Contents %d 0 R/Resources<</Font<</F%s>>>>>>"
        objects.append(page % (len(objects) + 2, font))
        objects.append(
            b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(stream), stream)
        )
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>"
