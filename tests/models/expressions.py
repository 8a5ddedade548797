"""expressions.py SEED COUNT: random expressions, by csvcalc and by a plain model on exact fractions."""
import csv
import io
import math
import operator
import random
import subprocess
import sys
from fractions import Fraction

random.seed(sys.argv[1])
NUMBERS, TEXTS = ["a", "b", "c"], ["s", "u"]
ORDERS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class TooLong(Exception):
    """Beyond 38 digits, csvcalc promises no exact result."""


def spelled_number():
    digits = str(random.randrange(10 ** random.choice([1, 1, 2, 4, 9, 17, 20])))
    places = random.choice([0, 0, 1, 2, 6])
    digits = digits.rjust(places + 1, "0")
    return random.choice(["", "", "-"]) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def spelled_text():
    return "".join(random.choices(["k", "k", "Q", "é", ",", '"', "_"], k=random.randrange(6)))


def plain(x):
    """A fraction in decimal, with no trailing zeros."""
    places = 0
    while (x * 10 ** places).denominator > 1:
        places += 1
    digits = str(abs(int(x * 10 ** places))).rjust(places + 1, "0")
    return "-" * (x < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def quotient(x, y):
    if not x or not y:
        return x if y else None
    power = Fraction(1)
    while abs(x / y) * power >= 10 ** 15:
        power /= 10
    while abs(x / y) * power < 10 ** 14:
        power *= 10
    return round(x / y * power) / power  # half to even


def rounded(x, places):
    unit = Fraction(10) ** -places
    return math.floor(abs(x) / unit + Fraction(1, 2)) * unit * (-1 if x < 0 else 1)


def strict(form, function, *parts):
    """An expression is its text and a function of a row. An empty argument makes this one empty."""
    def value(row):
        arguments = [part[1](row) for part in parts]
        result = None if None in arguments else function(*arguments)
        if isinstance(result, Fraction) and len(plain(result)) > 36:
            raise TooLong
        return result
    return form.format(*(part[0] for part in parts)), value


def lenient(form, function, *parts):
    return form.format(*(part[0] for part in parts)), lambda row: function(*(part[1](row) for part in parts))


def extreme(choose):
    return lambda *values: choose((each for each in values if each is not None), default=None)


def number(depth):
    if depth == 0 or random.random() < 0.1:
        name, constant = random.choice(NUMBERS), spelled_number()
        if random.random() < 0.7:
            return f"number({name})", lambda row: None if row[name] in ("", "NA") else Fraction(row[name])
        return f"({constant})", lambda row: Fraction(constant)
    x, y, places = number(depth - 1), number(depth - 1), random.randint(-2, 4)
    bare = (x[0].removeprefix("number"), x[1])  # beside a number, a field needs no number()
    return random.choice([
        lambda: strict("({} + {})", operator.add, bare, y),
        lambda: strict("({} - {})", operator.sub, bare, y),
        lambda: strict("({} * {})", operator.mul, bare, y),
        lambda: strict("({} / {})", quotient, bare, y),
        lambda: strict("({} % {})", lambda x, y: x - y * math.trunc(x / y) if y else None, bare, y),
        lambda: strict("({} - {} * 3 + 1)", lambda x, y: x - y * 3 + 1, x, y),
        lambda: strict("(-{})", operator.neg, bare),
        lambda: strict("abs({})", abs, bare),
        lambda: strict("floor({})", lambda x: Fraction(math.floor(x)), bare),
        lambda: strict("ceil({})", lambda x: Fraction(math.ceil(x)), bare),
        lambda: strict(f"(round({{}}, {places}) + 0)", lambda x: rounded(x, places), bare),
        lambda: strict("length({})", lambda s: Fraction(len(s)), text(depth - 1)),
        lambda: lenient("least({}, {})", extreme(min), bare, y),
        lambda: lenient("greatest({}, {})", extreme(max), bare, y),
        lambda: lenient("coalesce({}, {})", lambda x, y: y if x is None else x, x, y),
        lambda: lenient("if({}, {}, {})", lambda test, x, y: x if test else y, truth(depth - 1), x, y),
    ])()


def text(depth):
    if depth == 0 or random.random() < 0.2:
        name, constant = random.choice(TEXTS), spelled_text()
        if random.random() < 0.7:
            return name, lambda row: row[name]
        return '"' + constant.replace('"', '""') + '"', lambda row: constant
    s, u, start, size = text(depth - 1), text(depth - 1), random.randint(1, 4), random.randint(0, 3)
    return random.choice([
        lambda: strict("concat({}, {})", operator.add, s, u),
        lambda: strict("upper({})", str.upper, s),
        lambda: strict("lower({})", str.lower, s),
        lambda: strict(f"substr({{}}, {start}, {size})", lambda s: s[start - 1:start - 1 + size], s),
        lambda: strict("replace({}, 'k', {})", lambda s, u: s.replace("k", u), s, u),
        lambda: strict(f"split_part({{}}, '_', {start})", lambda s: (s.split("_") + [""] * 4)[start - 1], s),
        lambda: lenient("if({}, {}, {})", lambda test, s, u: s if test else u, truth(depth - 1), s, u),
    ])()


def both(p, q):
    return False if False in (p, q) else None if None in (p, q) else True


def either(p, q):
    return True if True in (p, q) else None if None in (p, q) else False


def truth(depth):
    below, sign = max(depth - 1, 0), random.choice(list(ORDERS))
    listed = [str(random.randint(-9, 9)) for _ in range(6)]
    tests = [
        lambda: strict(f"({{}} {sign} {{}})", ORDERS[sign], number(below), number(below)),
        lambda: strict(f"({{}} {sign} {{}})", ORDERS[sign], text(below), text(below)),
        lambda: strict(f"({{}} in ({', '.join(listed)}))", lambda x: plain(x) in listed, number(below)),
        lambda: strict("({} not between -5 and 50.5)", lambda x: not -5 <= x <= Fraction("50.5"), number(below)),
        lambda: lenient("({} is empty)", lambda x: x is None, number(below)),
        lambda: strict("contains({}, {})", operator.contains, text(below), text(below)),
        lambda: strict("starts_with({}, {})", str.startswith, text(below), text(below)),
        lambda: strict("ends_with({}, {})", str.endswith, text(below), text(below)),
    ]
    joined = [
        lambda: lenient("({} and {})", both, truth(below), truth(below)),
        lambda: lenient("({} or {})", either, truth(below), truth(below)),
        lambda: strict("(not {})", operator.not_, truth(below)),
    ]
    return random.choice(tests + joined * 3 * (depth > 0))()


def printed(value):
    if isinstance(value, bool):
        return str(value).lower()
    return plain(value) if isinstance(value, Fraction) else value or ""


def main():
    rows = [{**{name: random.choice(["", "NA"]) if random.random() < 0.1 else spelled_number() for name in NUMBERS},
             **{name: spelled_text() for name in TEXTS}} for _ in range(300)]
    table = io.StringIO()
    writer = csv.DictWriter(table, NUMBERS + TEXTS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    compared = 0
    for _ in range(int(sys.argv[2])):
        test, added = truth(2), random.choice([number, number, text, truth])(random.randint(1, 4))
        options = ["--add", "n=row()", "--where", test[0], "--add", f"x={added[0]}"]
        output = subprocess.run(["csvcalc", *options], input=table.getvalue(), encoding="utf-8", stdout=subprocess.PIPE, check=True).stdout
        got = {int(row["n"]): row["x"] for row in csv.DictReader(io.StringIO(output))}
        for place, row in enumerate(rows, 1):
            try:
                wanted = printed(added[1](row)) if test[1](row) else None
            except TooLong:
                continue
            if got.get(place) != wanted:
                sys.exit(f"{options} on {row}: wanted {wanted!r}, got {got.get(place)!r}")
            compared += wanted is not None
    if compared < 30 * int(sys.argv[2]):
        sys.exit(f"only {compared} values were compared")


main()
