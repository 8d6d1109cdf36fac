from scripts import write_options


def test_type_checkers_see_the_options_that_the_settings_declare():
    assert write_options.PATH.read_text("utf-8") == write_options.module_source(), "make options"
