from examdrill.author import (
    Code,
    Misconception,
    Problem,
    Question,
    ask,
    axis,
    chart,
    given,
    label,
    table,
)
from examdrill.markup.prose import plain

TEXT = r"{1:SA:=x~y#z} {#1} [part_a] [sound:x] \(a\) $$ <b> &lt; &#35; ]]> %50% R& ~ \} \ é" + " \\"
ODD = Misconception("odd", plain(TEXT))


class OddText(Question):
    """Every system's syntax, as text, everywhere that text can go."""

    title = "P&C <b>{x}</b> ]]>"

    n: int = given("Any number.")

    @classmethod
    def draw(cls, rng, level):
        return cls(n=rng.randint(1, 500))

    def pose(self):
        text = plain(TEXT)
        scale = axis("x", 0, 1, 1)
        options = {"equals": f"={text}", "percent": f"%100%{text}", "ampersand": "R&"}
        return Problem(
            stem=[
                text,
                Code(f"if (x[1] < 2) {{\n\t{TEXT}\x1b\n}}"),
                table([text], [[text]], caption=text),
                chart(text, scale, scale, [label((0, 0), "a < b & c")]),
            ],
            parts=[
                ask.choice(
                    "pick",
                    text,
                    options=options,
                    answer="ampersand",
                    traps=[ODD.gives("equals", text)],
                    steps=[text],
                ),
                ask.count("count", text, answer=self.n, traps=[ODD.gives(0, text)]),
            ],
        )
