"""Text that is probably not what its user meant is read rightly, or gets a warning."""

import pytest

import isogloss
from isogloss import IsoglossError
from tests.corpus.test_formats import as_zip
from tests.toy import as_tsv

SENTENCES = {
    "en": ["The dog is in the house.", "She has not seen it.", "We are with them, and you?"],
    "de": ["Der Hund ist im Haus.", "Sie hat es nicht gesehen.", "Wir sind bei ihnen, und du?"],
    "fr": ["Le chien est dans la maison.", "Elle ne l'a pas vu.", "Nous sommes avec eux, et toi ?"],
    "sv": ["Hunden är i huset.", "Hon har inte sett det.", "Vi är med dem, och du?"],
}


@pytest.mark.parametrize("lang", ["de", "fr", "sv"])
def test_swapped_sides_of_one_script_are_told_by_their_stop_words(read, warnings_of, lang):
    text = as_tsv(zip(SENTENCES["en"], SENTENCES[lang], strict=True)) * 100
    read("a.tsv", text, f"en,{lang}")
    assert warnings_of() == []
    read("a.tsv", text, f"{lang},en")
    (warning,) = warnings_of()
    assert warning.startswith("the sides look swapped") and f'langs="en,{lang}"' in warning


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            "it &apos;s &quot; cold &quot; &#91; 1 &#93;",
            "l&apos; eau &amp; le vin",
            ("it s cold 1", "l eau le vin"),
        ),
        ("caf&eacute; R&D &nothing;", "caf&amp;eacute;", ("café R D nothing", "café")),
        ("Open <g>%s</g> {0}", "Ouvrir <g>%s</g> {0}", ("Open", "Ouvrir")),
        ("<i>a</i>b<br>c <x1>", "<b>d</b> <x1>", ("ab c", "d")),
        ("<none> x<y and y>z {set}", "<aucun> {jeu}", ("none x y and y z set", "aucun jeu")),
    ],
)
@pytest.mark.parametrize("form", ["tsv", "jsonl"])
def test_markup_in_plain_formats_is_no_word(read, first, second, expected, form):
    text = f"{first}\t{second}" if form == "tsv" else f'{{"en": "{first}", "fr": "{second}"}}'
    assert read(f"a.{form}", text, "en,fr") == [expected]


def test_pretokenized_text_has_its_entities_decoded_and_keeps_every_token(read):
    found = read("a.tsv", "it &apos;s <b> %s &#32;\tx %s", pretokenized=True)
    assert found == [("it 's <b> %s \u00a0", "x %s")]


@pytest.mark.parametrize(
    "header",
    [
        "Source text\tTarget text",
        "source_segment\ttargetSegment",
        "English sentence\tDeutsch-Text",
        "text_en\ttext_de",
        "src\ttgt",
    ],
)
def test_a_header_may_say_what_its_columns_hold(read, header):
    assert read("a.tsv", f"{header}\ndog\tHund") == [("", ""), ("dog", "Hund")]
    backwards = "\t".join(header.split("\t")[::-1])
    assert read("a.tsv", f"{backwards}\nHund\tdog")[1] == ("dog", "Hund")


def test_rows_swallowed_by_a_quote_are_pointed_out(read, warnings_of):
    read("a.csv", 'en,de\n"Dear Ann,\nhello, you","Liebe Ann,\nhallo, du"\n')
    assert not [warning for warning in warnings_of() if "look like rows" in warning]
    assert len(read("a.csv", 'en,de\n"Hello,Hallo\ndog,Hund\nsize 5",Größe 5\n')) == 2
    assert [warning for warning in warnings_of() if "look like rows: 1 (line 2)" in warning]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_a_byte_order_mark_is_named_in_any_file(cli, write, toy_model, encoding):
    for command, text in (
        (["align"], "dog\tHund\n"),
        (["dictionary", toy_model, "--terms"], "e1\n"),
        (["eval", "dictionary", toy_model], "e1 d1\n"),
        (["eval", "links", write("plain.txt", "0-0\n")], "0-0\n"),
    ):
        path = write("a.txt", text.encode(encoding))
        assert f"--encoding {encoding}" in cli(*command, path, status=2).stderr
        cli(*command, path, "--encoding", encoding)


def test_verses_of_a_range_are_skipped_and_keep_their_lines(cli, write):
    sides = (
        write("a.en", "He came and he saw.\n<range>\nHe left.\n"),
        write("a.de", "Er kam.\nEr sah.\nEr ging.\n"),
    )
    result = cli("align", *sides, "--tokens")
    assert [line.split("\t")[0] for line in result.stdout.splitlines()] == ["", "", "He left"]
    assert "(verses joined by <range>): 2 (line 1, line 2)" in result.stderr


def test_tokenised_text_is_pointed_out(read, warnings_of):
    read("a.tsv", "Who, me? No!\tQui, moi ? Non !\n" * 50, "en,fr")
    read("a.tsv", "Hello , world .\tHallo , Welt .\n" * 50, pretokenized=True)
    assert warnings_of() == []
    read("a.tsv", "Hello , world .\tHallo , Welt .\n" * 50)
    (warning,) = warnings_of()
    assert "looks tokenised (line 1," in warning and "pretokenized" in warning


@pytest.mark.parametrize(("lang", "text"), [("ii", "ꉪꊇꃅꄷꃷꄉꁧꑴꌠꉬ"), ("nod", "ᩁᩮᩢᩣᨸᩱᨠᩣ᩠ᨯᨠᩢ᩠ᨶ")])
def test_unsplit_text_in_any_script_is_pointed_out(read, warnings_of, lang, text):
    read("a.tsv", f"we all go to the market\t{text}\n" * 200, f"en,{lang}")
    assert [
        warning
        for warning in warnings_of()
        if "one long word" in warning and "200 lines (line 1" in warning
    ]


@pytest.mark.parametrize("lang", ["ast", "pt_BR"])
def test_an_opus_archive_names_languages_of_three_letters(write, lang):
    archive = write(
        "a.txt.zip",
        as_zip({f"X.{lang}-en.{lang}": "perru\n", f"X.{lang}-en.en": "dog\n", "README": ""}),
    )
    assert isogloss.Aligner.train(archive).langs == (lang, "en")


def test_labels_that_look_alike_are_pointed_out(space_of, warnings_of):
    space = space_of(en=["cat", "dog"])
    isogloss.Classifier.train(space, ["cat", "dog"] * 2, ["C", "C#", "1", "-1"])
    assert warnings_of() == []
    isogloss.Classifier.train(space, ["cat", "dog"] * 2, ["sports", "Sports", "sports.", "art"])
    assert "'sports' and 'Sports' and 'sports.';" in warnings_of()[0]


def test_a_list_in_a_message_gives_its_count_and_a_few_items(cli, toy_model, write):
    training = write("a.csv", "text,label\ne50,1\ne51,2\n")
    test = write("b.csv", "text,label\n" + "".join(f"d50,{n}\n" for n in range(1, 2001)))
    result = cli(
        "eval", "classification", toy_model, f"en={training}", f"zh={test}", "--stop-words", 0
    )
    assert "(1,998 in all)" in result.stderr and len(result.stderr) < 500


@pytest.mark.parametrize("name", ["a.vec", "a.bin"])
def test_a_cut_word_among_vectors_is_skipped_but_a_wrong_encoding_is_refused(
    write, warnings_of, name
):
    def imported(*words):
        rows = (word + (b" 1 0\n" if name == "a.vec" else b" AAAABBBB\n") for word in words)
        return isogloss.import_vectors({"zh": write(name, b"%d 2\n" % len(words) + b"".join(rows))})

    assert imported("河".encode(), b"\xe4\xb8", b"a")["zh"].words == ["河", "a"]
    assert "(not valid utf-8): 1 (word 2)" in warnings_of()[0]
    with pytest.raises(IsoglossError, match="encoding="):
        imported(b"a", *(word.encode("gbk") for word in ("电脑", "朋友", "老师")))
