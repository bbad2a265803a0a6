from decimal import Decimal
from random import Random

from examdrill.author import Misconception, Page, Problem
from examdrill.author import exact, fmt, worked
from examdrill_bank.common.statistics.descriptive import REACH, fences
from examdrill_bank.common.wording import capitalised
from examdrill_bank.explore._boxplots import CLEAR, SETTINGS, Boxplots
from examdrill_bank.explore._split import Split, exhibit

BOX_MIDDLE = Misconception("median-as-box-middle", "Taking the middle of the box for the median")
WHISKER_SPAN = Misconception("whiskers-for-box", "Reading the whiskers in place of the box")
WIDE_AS_MANY = Misconception("wide-box-as-many-rows", "Taking a wide box for many rows")
COUNT_UNREAD = Misconception("ignored-level-sizes", "Ignoring how many rows each level has")
FROM_MEDIAN = Misconception("fence-from-median", "Measuring a fence from the median")
WHISKER_AS_FENCE = Misconception("whisker-as-fence", "Taking the end of a whisker for the fence")
FROM_WHISKER = Misconception("fence-from-whisker", "Measuring a fence from the whisker")
WHISKER_AS_END = Misconception("whisker-as-extreme", "Taking the end of a whisker for the extreme")
ONE_RANGE = Misconception("fence-at-one-range", "Putting a fence one interquartile range out")
MEDIAN_AS_MEAN = Misconception("median-as-mean", "Reading a boxplot's median as the mean")
RING_AS_ERROR = Misconception("outlier-as-error", "Taking an outlier for an error")
SIGNED_MOVES = Misconception("moves-cancelled", "Letting moves up and down cancel")
SHIFT_MISSED = Misconception("shift-missed", "Missing a shift between large groups")
NOISE_AS_SHIFT = Misconception("slight-shift", "Making much of boxes that nearly coincide")
SHIFT_INVENTED = Misconception("forced-winner", "Picking a winner when neither factor helps")


class SplitBoxplots(Boxplots):
    """Read boxplots of a target by a factor's levels, and judge the factor as a predictor."""

    title = "A target, level by level"
    serves = ("pa.2.6",)
    catches = (WIDE_AS_MANY, WHISKER_AS_FENCE, COUNT_UNREAD)

    def pose(self) -> Problem:
        (s, step), page = SETTINGS[self.setting], Page()
        splits = [self.split, self.rival][: 1 + (self.task == "compare")]
        factors = " and by ".join(f"`{split.name}`" for split in splits)
        page.say(f"""{s.owner} has {self.split.rows:,} {s.cases}, and draws boxplots of the
            {s.target.words} by {factors}.""")
        page.say(*exhibit(splits, s.target, step))
        if self.task == "read":
            self._median(page)
            self._spread(page)
            self._fullest(page)
            self._describe(page)
        elif self.task == "outliers":
            self._fence(page)
            self._beyond(page)
            self._statement(page)
            self._keep_or_delete(page)
        else:
            self._average_move(page)
            self._defend(page, self._better(page))
        page.check("""A box holds the middle half of its level's rows, however wide it is and
            however many they are.""")
        return page.problem()

    def _median(self, page: Page) -> None:
        box = self.split.boxes[self.asked]
        part = page.number("median", box.median, unit=self.unit)
        part.ask(f"What is the median for {self.asked}, in the plot's units?")
        part.called("median", "Q2")
        part.work(0)
        part.hint("A box marks three quartiles: its two ends and the line inside it.")
        part.step(f"The line inside the {self.asked} box is at {fmt.grouped(box.median)}.")
        part.trap(BOX_MIDDLE, (worked(box.lower) + box.upper) / 2)
        part.why("That is halfway along the box. The median is the line, which may be off center.")

    def _spread(self, page: Page) -> None:
        level = list(self.boxes)[1]
        box = self.split.boxes[level]
        spread = worked(box.upper) - box.lower
        part = page.number("spread", spread, unit=self.unit, within=(0, None))
        part.ask(f"What is the interquartile range for {level}, as one number in the plot's units?")
        part.called("IQR", "interquartile range")
        part.work(0)
        part.hint("Find the first and the third quartile.")
        part.step(f"It is the length of the {level} box: ${spread:=}$.")
        part.trap(WHISKER_SPAN, worked(box.high) - box.low)
        part.why("That runs from whisker to whisker. The quartiles are the ends of the box.")

    def _fullest(self, page: Page) -> None:
        split, key = self.split, self.split.largest
        part = page.choice("fullest", key, {level: level for level in sorted(self.boxes)})
        part.ask("Which level has the most rows inside its box?")
        part.hint("What fraction of a level's rows lies between its first and third quartiles?")
        why = f"Every box holds about half of its level, and {key} has {self.sizes[key]:,} rows."
        part.step(f"{why} No other level has as many.")
        part.trap(WIDE_AS_MANY, split.widest, f"A long box shows spread, not numbers. {why}")
        for level in (level for level in self.boxes if level not in (key, split.widest)):
            part.trap(COUNT_UNREAD, level, f"{why} {level} has {self.sizes[level]:,}.")

    def _describe(self, page: Page) -> None:
        s, split = SETTINGS[self.setting][0], self.split
        part = page.written("describe")
        part.work(3)
        part.ask(f"""Tell {s.reader} what the plot shows about `{split.name}` and the
            {s.target.words}, and whether `{split.name}` looks useful for predicting it.""")
        part.hint("Set the gaps between the medians against the lengths of the boxes.")
        part.model(capitalised(split.medians_in_words(s.target)))
        part.point("Compares the levels' medians, with figures, in plain words.")
        if split.strength() >= CLEAR:
            part.model(f"""The top and bottom differ by a lot, beside the variation within a group.
                So `{split.name}` should help, but will not predict any one {s.case} closely.""")
            part.point("Calls it useful, since the gap is large beside the spread within levels.")
            part.weak(f"The boxes are different, so `{split.name}` is significant.")
            part.why("It does not say which level is higher or by how much, and no test was run.")
        else:
            part.model(f"""Beside the variation within each group, that is no real difference, so
                by itself `{split.name}` says little about a typical {s.case}.""")
            part.point("Doubts its use, since the medians are alike and the boxes overlap.")
            part.weak(f"{split.widest} has the biggest box, so `{split.name}` is a good predictor.")
            part.why("A longer box is more spread. The typical values barely differ.")

    def _fence(self, page: Page) -> None:
        box = self.split.boxes[self.asked]
        spread = worked(box.upper) - box.lower
        fence = box.upper + Decimal("1.5") * spread
        part = page.number("fence", fence, unit=self.unit)
        part.ask(f"""A ring marks a value more than 1.5 interquartile ranges from its box. Above
            what value, in the plot's units, does {self.asked} get a ring?""")
        part.called("fence", "upper fence")
        part.hint("Find the length of the box, and measure from its nearer end.")
        part.step(f"The upper fence is ${fence:=}$.")
        part.trap(WHISKER_AS_FENCE, box.high, "A whisker ends at the last value within the fence.")
        part.trap(FROM_MEDIAN, box.median + Decimal("1.5") * spread)
        part.why(f"Measure from the end of the box, {fmt.grouped(box.upper)}, not from the median.")
        part.trap(
            ONE_RANGE, box.upper + spread, f"Go 1.5 times the range of {spread} past the box."
        )

    def _beyond(self, page: Page) -> None:
        boxes, value = dict(sorted(self.split.boxes.items())), self.value or 0
        limits = {level: fences(box.lower, box.upper) for level, box in boxes.items()}
        key = [level for level, (low, high) in limits.items() if not low <= value <= high]
        part = page.cases("beyond", key, boxes, unit="levels")
        part.ask(f"""With these boxes, at which levels would a value of {fmt.grouped(value)} get a
            ring?""")
        part.hint("Each level has its own fences, which are not drawn.")
        spans = [f"{fmt.grouped(a)} and {fmt.grouped(b)} for {n}" for n, (a, b) in limits.items()]
        part.step(f"The fences are {'; '.join(spans)}.")
        part.step(f"{fmt.grouped(value)} is outside them for {fmt.listing(key, 'no level')}.")
        part.trap(WHISKER_AS_FENCE, [n for n, b in boxes.items() if not b.low <= value <= b.high])
        part.why("A value can lie past a whisker and still be within the fence.")
        reach = {n: worked(b.high) + (worked(b.upper) - b.lower) * REACH for n, b in boxes.items()}
        part.trap(FROM_WHISKER, [level for level, end in reach.items() if value > end.value])
        part.why("The fence is measured from the end of the box, not from that of the whisker.")

    def _statement(self, page: Page) -> None:
        split, level, sizes = self.split, list(self.boxes)[1], self.sizes
        ringed = [name for name, box in split.boxes.items() if box.outliers]
        one = min(ringed, key=lambda name: min(self.boxes[name][5:]))
        other, most = ringed[-1], split.largest
        fewer = split.widest if split.widest != most else min(sizes, key=sizes.__getitem__)
        median, ring = map(fmt.grouped, (split.boxes[level].median, min(self.boxes[one][5:])))
        figures, span = self.boxes[other], f"All of the {other} values are from {{}} up to {{}}."
        # Each subject has a true statement, a false one, and the fact that settles both.
        subjects = {
            MEDIAN_AS_MEAN: (
                f"The middle one of the {level} values is about {median}.",
                f"The mean of all the {level} values is about {median}.",
                "The line in a box is the median, or middle value. No mean is shown.",
            ),
            RING_AS_ERROR: (
                f"The {one} value of {ring} is unusual for its level.",
                f"The {one} value of {ring} is an error in the data.",
                "A ring marks a value that is far from its box, and may well be true.",
            ),
            WIDE_AS_MANY: (
                *(f"More rows lie in the {name} box than in any other." for name in (most, fewer)),
                f"A box holds half of its level, and no level has more rows than {most}.",
            ),
            WHISKER_AS_END: (
                span.format(*map(fmt.grouped, (min(figures), max(figures)))),
                span.format(*map(fmt.grouped, (figures[0], figures[4]))),
                "The values of a level include its rings, which lie beyond the whiskers.",
            ),
        }
        has_largest = sum(size >= sizes[most] - 1 for size in sizes.values()) == 1
        key = Random(repr(self)).choice([m for m in subjects if has_largest or m != WIDE_AS_MANY])
        options = {mistake.name: said[mistake != key] for mistake, said in subjects.items()}
        part = page.choice("statement", key.name, self.shuffled(options))
        part.ask("Which statement follows from the plot alone?")
        part.hint("Recall what the line, the box, the whiskers and the rings each stand for.")
        part.step(subjects[key][2])
        for mistake, (*_, fact) in subjects.items():
            part.trap(mistake, None if mistake == key else mistake.name, fact)

    def _keep_or_delete(self, page: Page) -> None:
        s = SETTINGS[self.setting][0]
        rings = sorted(ring for box in self.split.boxes.values() for ring in box.outliers)
        wrong = [ring for ring in rings if self.limit is not None and ring > self.limit]
        part = page.written("rings")
        if self.limit is not None:
            part.ask(f"""The data dictionary allows values up to {fmt.grouped(self.limit)}, in the
                plot's units.""")
        part.ask("Your assistant wants to delete every row that has a ring. Reply, with reasons.")
        part.hint("Tell apart a value that is rare and one that cannot be true.")
        if wrong:
            shown = fmt.listing(map(fmt.grouped, dict.fromkeys(wrong)))
            part.model(f"""Only what lies past the limit, at {shown}, is known to be wrong. Trace
                it, and correct it or remove it. Keep any other ring.""")
            part.point(f"Corrects or removes only what is past the limit, at {shown}.")
            part.weak("Outliers are part of the data, so they should all be kept.")
            part.why(f"It never checks them against the dictionary, which rules out {shown}.")
        else:
            part.model(f"""Keep them. Even the largest, {fmt.grouped(rings[-1])}, is a possible
                value, so nothing shows that any is wrong.""")
            part.point("Keeps the rows, since every one of the values is possible.")
            part.weak("I agree, because outliers distort a model.")
            part.why("It gives no sign that they are errors, and ignores what deleting them costs.")
        part.model(f"""Extreme values do occur, and a model that never sees them will misjudge
            the average {s.target.words} and its spread.""")
        part.point("Says that deleting true extremes would bias the model or hide real risk.")

    def _average_move(self, page: Page) -> None:
        split, median = self.split, self.median or 0
        move = split.average_move(median)
        gaps = {level: worked(box.median) - median for level, box in split.boxes.items()}
        part = page.number("move", move, places=2, unit=self.unit, within=(0, None), marks=2)
        part.work(1)
        part.ask(f"""Each row's prediction moves from the overall median, {fmt.grouped(median)}, to
            the median of its level of `{split.name}`. What is the mean size of the move over all
            the rows, in the plot's units?""")
        part.hint("All the rows of one level move by the same amount.")
        part.step(
            f"Weight each level's distance from {fmt.grouped(median)} by its rows: ${move:=2}$."
        )
        part.trap(COUNT_UNREAD, exact.mean(abs(gap).value for gap in gaps.values()))
        part.why(
            "That counts each level once. The mean is over rows, and the levels differ in size."
        )
        net = exact.total((gap * self.sizes[level]).value for level, gap in gaps.items())
        part.trap(SIGNED_MOVES, abs(net) / split.rows, "A move down counts as much as a move up.")

    def _better(self, page: Page) -> Split | None:
        splits, median = {"first": self.split, "second": self.rival}, self.median or 0
        key = next((k for k, split in splits.items() if split.strength(median) >= CLEAR), "neither")
        options = {k: f"`{split.name}` helps much more." for k, split in splits.items()}
        part = page.choice("better", key, options | {"neither": "Neither helps much."})
        part.ask("How do the two factors compare as predictors of a typical value, over all rows?")
        part.hint("A factor helps when it moves many rows far, compared with a box's length.")
        for split in splits.values():
            part.step(f"""`{split.name}` moves a prediction by {split.average_move(median):2} on
                average, and its boxes are about {fmt.grouped(split.spread, 1)} long.""")
        for name, split in splits.items():
            part.wording(name, split.name)
            if split.outlying_few:
                part.trap(
                    COUNT_UNREAD,
                    name,
                    f"""{split.outlying_few} stands apart, but has only
                    {split.sizes[split.outlying_few]} of the {split.rows:,} rows.""",
                )
            else:
                mistake = NOISE_AS_SHIFT if name == "first" or key != "neither" else SHIFT_INVENTED
                part.trap(
                    mistake, name, f"The `{split.name}` boxes lie almost on top of each other."
                )
        if key != "neither":
            part.trap(SHIFT_MISSED, "neither")
            part.why(f"The `{splits[key].name}` medians are well apart, for large groups.")
        return splits.get(key)

    def _defend(self, page: Page, better: Split | None) -> None:
        s = SETTINGS[self.setting][0]
        part = page.written("defend")
        part.work(5)
        part.ask(f"Explain to {s.reader} what each factor tells us about the {s.target.words}.")
        part.hint("For each factor, say how far apart the groups are, and how large they are.")
        for split in (self.split, self.rival):
            part.model(f"By `{split.name}`, {split.medians_in_words(s.target)}")
            if split == better:
                part.add(f"These are large groups, so this sorts the {s.cases} usefully.")
                part.point(
                    f"Says that `{split.name}` separates large groups, and which is highest."
                )
            elif few := split.outlying_few:
                part.add(f"""But {few} has only {split.sizes[few]} {s.cases}, too few to rely on or
                    to matter much, and the other groups are alike.""")
                part.point(f"Says that `{split.name}` sets apart only {few}, which has few rows.")
            else:
                part.add("The groups overlap almost fully, so this tells us little by itself.")
                part.point(f"Says that the levels of `{split.name}` differ little.")
        part.weak("The distributions are right-skewed, with outliers, and some IQRs differ.")
        part.why("It lists features in jargon, and weighs neither the gaps nor the groups' sizes.")
