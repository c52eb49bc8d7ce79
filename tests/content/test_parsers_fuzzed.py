"""No input makes a parser raise. `benchmarks/hostile_input.py` looks for inputs that make one slow."""

import random

import pytest

from tests.support.hostile_input import PARSERS, spelled

INPUTS = 250
MOST_WORDS = 24


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_takes_any_jumble_of_its_grammar(name):
    parser, chance = PARSERS[name], random.Random(name)
    faults = {}
    for _ in range(INPUTS):
        words = chance.choices(parser.words, k=chance.randint(0, MOST_WORDS))
        text = spelled([chance.choice(parser.openings), *words])
        try:
            parser.read(text)
        except Exception as error:
            faults[text] = error
    assert faults == {}
