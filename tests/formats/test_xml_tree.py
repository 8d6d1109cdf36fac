import pytest
from lxml import etree

from isogloss import IsoglossError
from isogloss.formats.files import InputFile
from isogloss.formats.xml_tree import insert_indented, parse_xml, read_xml, remove_element

DOCUMENT = """<?xml version='1.0' encoding='{}' standalone="no"?>
<!-- It's <old>, and says <!ENTITY -->
<!DOCTYPE list SYSTEM "a<b.dtd" [ <!ELEMENT list ANY> ]>
<?style href="a.xsl"?>
<list xmlns="urn:a" xmlns:x="urn:x" x:by="我">
\t<!-- first -->
\t<entry>茶 &amp; <![CDATA[<b>]]></entry>
\t<x:other/>
</list>
<!-- last > -->
<?end?>

"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("declared", "codec", "mark"),
    [
        ("UTF-8", "utf-8", ""),
        ("UTF-8", "utf-8", "\ufeff"),
        ("UTF-16", "utf-16-le", "\ufeff"),
        ("UTF-16", "utf-16-be", "\ufeff"),
        ("Shift_JIS", "shift_jis", ""),
    ],
)
def test_a_file_is_written_back_as_it_was(tmp_path, declared, codec, mark, newline):
    content = (mark + DOCUMENT.format(declared).replace("\n", newline)).encode(codec)
    (tmp_path / "in.xml").write_bytes(content)
    read_xml(InputFile(tmp_path / "in.xml")).write(tmp_path / "out.xml")
    assert (tmp_path / "out.xml").read_bytes() == content


def test_a_character_that_the_encoding_lacks_becomes_a_reference(tmp_path):
    path = tmp_path / "a.xml"
    path.write_text('<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>', "latin-1")
    document = read_xml(InputFile(path))
    document.root.text += "茶"
    document.write(path)
    assert etree.parse(path).getroot().text == "é茶"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "declares XML entities"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a b="&nbsp;"/>', "line 1: Entity 'nbsp' not defined"),
        ("<a>" * 1000 + "</a>" * 1000, "depth"),
        ("<a><b></a>", "not well-formed"),
        ("", "not well-formed"),
    ],
)
def test_unsafe_or_broken_xml_is_refused(text, cause):
    with pytest.raises(IsoglossError, match=cause):
        parse_xml(text, "a.xml")


def test_inserting_and_removing_keep_the_layout_and_the_text():
    document = parse_xml("<a>\n\t<b/>\n\t<c>one <d/> two</c>\n</a>", "a.xml")
    first, second = document.root
    insert_indented(document.root, 2, etree.Element("last"))
    insert_indented(document.root, 0, etree.Element("top"))
    remove_element(first)
    remove_element(second[0])
    assert document.serialise() == "<a>\n\t<top/>\n\t<c>one  two</c>\n\t<last/>\n</a>"
