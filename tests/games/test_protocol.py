"""The protocol's parts by themselves. The real server checks them together in the other files here."""

import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoarena.games.quake3.bits import BitReader, BitWriter, MalformedError
from evoarena.games.quake3.channel import Channel
from evoarena.games.quake3.connection import as_info_value
from evoarena.games.quake3.session import Session, parse_info

SEEDED = settings(derandomize=True, deadline=None, max_examples=200)
FRAGMENTED = 1 << 31


def test_odd_bits_go_first_and_a_byte_goes_as_its_code():
    writer = BitWriter()
    writer.number(0b111, 10)  # the raw bits 1 and 1, and then the byte 1, whose code is 11011
    assert writer.payload() == bytes([0b1101111])


@SEEDED
@given(st.lists(st.tuples(st.integers(1, 32), st.integers(-(2**31), 2**32))))
def test_numbers_of_any_width_come_back(pairs):
    writer = BitWriter()
    for width, value in pairs:
        writer.number(value, width)
    reader = BitReader(writer.payload())
    assert [reader.unsigned(width) for width, _ in pairs] == [value % 2**width for width, value in pairs]


def test_a_float_is_a_small_whole_number_or_an_ieee_single_and_never_nan():
    writer = BitWriter()
    for flag, value, width in ((0, 4096 - 7, 13), (1, 0x3FC00000, 32), (1, 0x7FC00000, 32)):
        writer.number(flag, 1)
        writer.number(value, width)
    reader = BitReader(writer.payload())
    assert (reader.real(), reader.real()) == (-7, 1.5)
    with pytest.raises(MalformedError):
        reader.real()


def test_only_the_flags_that_are_set_are_followed_by_a_value():
    writer = BitWriter()
    writer.number(0, 2)
    writer.flagged(-3, 16)
    writer.flagged(200, 8)
    writer.number(0, 3)
    writer.number(0b11, 2)  # what follows the seven flags
    reader = BitReader(writer.payload())
    found = {index: reader.unsigned(16 if index == 2 else 8) for index in reader.set_flags(7)}
    assert found == {2: 65533, 3: 200} and reader.unsigned(2) == 0b11


@SEEDED
@given(st.binary(max_size=80), st.text("abc\n", max_size=5), st.sampled_from([4, 12]))
def test_each_letter_of_the_command_changes_the_key_for_one_byte(payload, command, start):
    key, letters, expected = (1000 ^ 77) & 255, command.encode() or b"\0", bytearray(payload)
    for step in range(len(payload) - start):
        key = (key ^ letters[step % len(letters)] << step % 2) & 255
        expected[start + step] ^= key
    assert Channel(1000, 1).scrambled(payload, start, 77, command) == expected


def fragment(sequence, offset, part):
    return struct.pack("<IHH", sequence | FRAGMENTED, offset, len(part)) + part


def test_fragments_join_in_order_and_a_gap_loses_the_message():
    channel, full = Channel(12345, 1), b"a" * 1300
    assert channel.unwrap(fragment(1, 0, full)) is None
    assert channel.unwrap(fragment(1, 2600, b"lost")) is None
    assert channel.unwrap(fragment(2, 0, full)) is None and channel.awaits_fragment
    assert channel.unwrap(fragment(2, 1300, b"")) == (2, full)
    channel.received = 2  # as a session does with a sound message
    assert not channel.awaits_fragment


def message(sequence, *commands):
    """With the checksum for a challenge of 3."""
    writer = BitWriter()
    writer.number(0, 32)
    for number, text in commands:
        writer.number(5, 8)
        writer.number(number, 32)
        writer.text(text)
    writer.number(8, 8)
    return struct.pack("<II", sequence, 3 ^ 3 * sequence) + writer.payload()


def test_stale_packets_and_repeated_commands_are_taken_once():
    session = Session(Channel(3, 1))
    assert session.take(message(2, (1, 'print "a b"')))
    assert not session.take(message(1, (2, "stale")))
    assert session.take(message(3, (1, 'print "a b"'), (2, "cp c\n")))
    assert list(session.notices) == [["print", "a b"], ["cp", "c"]]


@SEEDED
@given(st.binary(max_size=80), st.integers(0, 60))
def test_a_packet_that_is_cut_short_or_runs_into_noise_raises_nothing_and_blocks_nothing(noise, kept):
    session = Session(Channel(3, 1))
    session.take(message(1))
    session.take(message(2, (1, "print something"))[:kept] + noise)
    assert session.take(message(3)) or session.channel.received > 3


def test_a_value_cannot_add_a_key_or_end_a_command():
    value = as_info_value('a\\rate\\1";quit\n%n é')
    assert parse_info(f"\\name\\{value}") == {"name": "a_rate_1__quit__n _"}
