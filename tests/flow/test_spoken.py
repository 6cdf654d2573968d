from datetime import date

import pytest

from voiceflow.flow.spoken import spoken


@pytest.mark.parametrize(
    ("value", "kind", "language", "said"),
    [
        ("2027-01-08", "date", "en", "Friday, January 8, 2027"),
        ("2027-01-08", "date", "es-MX", "viernes, 8 de enero de 2027"),
        ("2027-01-08", "date", "not a language", "Friday, January 8, 2027"),
        ("15:00", "time", "en", "3 PM"),
        ("15:30", "time", "de", "15:30"),
        ("+14155550123", "phone", "en", "4 1 5, 5 5 5, 0 1 2 3"),
        ("ann@example.com", "email", "es", "ann arroba example punto com"),
        (False, "boolean", "fr", "non"),
        (12.0, "number", "en", "12"),
        (100.0, None, "en", "100"),
        (0.1 + 0.2, None, "en", "0.3"),
        (["ham", 2.0, True], None, "en", "ham, 2, and yes"),
        ("2027-01-08", "text", "en", "2027-01-08"),
        ("some day", "date", "en", "some day"),
    ],
)
def test_a_value_is_read_as_a_person_would_say_it(value, kind, language, said):
    assert spoken(value, kind, language) == said


@pytest.mark.parametrize(
    ("language", "said"), [("es", "viernes, 8 de enero"), ("de", "Freitag, 8. Januar"), ("zh", "1月8日星期五")]
)
def test_a_coming_date_has_no_year_in_other_languages_either(language, said):
    assert spoken("2027-01-08", "date", language, today=date(2027, 1, 5)) == said
