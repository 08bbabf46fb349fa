"""Every kind of plot, saved with long names as SVG and PNG, in Chromium and in Firefox."""

import itertools
import json
import pathlib
import tempfile
import unittest

from firefox import Firefox
from harness import run_dapsim, start_browser

VGG_16 = "3x224x224:" + "".join(f"conv{channels}k3p1:" * count + "maxpool2:" for channels, count in [
    (64, 2), (128, 2), (256, 3), (512, 3), (512, 3)]) + "4096:4096:1000"
DEEP = ":".join(str(100 + layer) for layer in range(61))
NETS = [VGG_16, DEEP, "784:300:100:10", "3x32x32:conv32k5p2:maxpool2:conv64k5p2:maxpool2:10"]
CLASSES = [f"Speed_limit_sign_on_a_motorway_{i:04}" for i in range(43)]
FOUR_NETS = ["sweep", *itertools.chain(*(["--net", net] for net in NETS))]

PAGES = {
    "vgg": ["cost", "--net", VGG_16],
    "deep": ["cost", "--net", DEEP],
    "classes": ["train", "signs.csv", "--test", "signs.csv", "--net", "2:43", "--epochs", 3, "--patience", 1],
    "nets": [*FOUR_NETS, "--kernel", "outer,inner"],
    "nets-by-batch": [*FOUR_NETS, "--batch", "1..64"],
    "claims": ["reproduce", "--sensitivity", "--data", "line.csv"],
}

MEASURE = pathlib.Path(__file__).with_name("exports.js").read_text() + "\nreturn measureExports();"


def setUpModule():
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    Exports.folder = pathlib.Path(folder.name)
    (Exports.folder / "signs.csv").write_text(
        "".join(f"{i % 43},{i % 43 % 7},{CLASSES[i % 43]}\n" for i in range(5160)))
    (Exports.folder / "line.csv").write_text("".join(f"{x},{3 * x + 1.5}\n" for x in range(100)))
    Exports.results = {name: json.loads(run_dapsim(Exports.folder, *words, "--report", f"{name}.html", "--json"))
                       for name, words in PAGES.items()}


def unspaced(text):
    return "".join(text.split())


def overlap(a, b, start, length):
    return min(a[start] + a[length], b[start] + b[length]) - max(a[start], b[start])


def texts(figure, role):
    return [unspaced(box["text"]) for box in figure["svg"]["texts"] if box["role"] == role]


class Exports:
    """The tests, for a class that can `start` a browser."""

    @classmethod
    def setUpClass(cls):
        browser = cls.start()
        cls.addClassCleanup(browser.quit)
        cls.figures = {}
        for page in PAGES:
            browser.get((cls.folder / f"{page}.html").as_uri())
            cls.figures.update({(page, figure["title"]): figure for figure in browser.execute_script(MEASURE)})

    def check_each(self, check):
        self.assertEqual({page for page, _ in self.figures}, set(PAGES))
        for name, figure in self.figures.items():
            with self.subTest(name):
                check(figure)

    def test_the_marks_have_width_and_spread_over_the_image(self):
        def check(figure):
            marks = figure["svg"]["rects"] + figure["svg"]["symbols"] + figure["svg"]["crosses"]
            self.assertGreater(min(box["width"] for box in marks), 0)
            spread = max(box["left"] + box["width"] for box in marks) - min(box["left"] for box in marks)
            self.assertGreater(spread, 300)
            self.assertGreater(figure["png"]["coloured"], 1000)
        self.check_each(check)

    def test_all_text_lies_inside_the_image(self):
        def check(figure):
            svg, png = figure["svg"], figure["png"]
            self.assertEqual([box["text"] for box in svg["texts"] if not (
                0 <= box["left"] <= svg["width"] - box["width"] and 0 <= box["top"] <= svg["height"] - box["height"])],
                [])
            self.assertEqual((png["width"], png["height"], png["inked"]), (2 * svg["width"], 2 * svg["height"], 0))
        self.check_each(check)

    def test_no_text_is_printed_through_another(self):
        leading = 3  # a box is taller than its letters
        self.check_each(lambda figure: self.assertEqual(
            [(a["text"], b["text"]) for a, b in itertools.combinations(figure["svg"]["texts"], 2)
             if overlap(a, b, "left", "width") > leading and overlap(a, b, "top", "height") > leading], []))

    def test_the_title_and_caption_are_whole(self):
        self.check_each(lambda figure: self.assertEqual(
            texts(figure, "title-text") + texts(figure, "title-subtitle"),
            [unspaced(figure["title"]), unspaced(figure["caption"])]))

    def test_only_a_plot_that_needs_the_room_is_wider_than_a_slide(self):
        self.assertEqual([title for (_, title), figure in self.figures.items() if figure["png"]["width"] != 1600],
                         ["Confusion matrix"])

    def test_every_class_is_named_in_full_on_both_axes_and_its_counts_stay_in_their_cells(self):
        figure = self.figures["classes", "Confusion matrix"]
        self.assertEqual(texts(figure, "axis-label"), 2 * CLASSES)
        counts = [box for box in figure["svg"]["texts"] if box["role"] == "mark"]
        self.assertEqual(sum(int(count["text"]) for count in counts), 5160)
        for count, cell in zip(counts, figure["svg"]["rects"]):
            self.assertAlmostEqual(overlap(count, cell, "left", "width"), count["width"], places=2)

    def test_every_net_is_named_in_full_on_an_axis_or_in_a_legend(self):
        for name, role, prefix in [(("nets", "Time a pattern against net"), "axis-label", ""),
                                   (("nets-by-batch", "Time a pattern against batch"), "legend-label", "net"),
                                   (("nets-by-batch", "Time a pattern of outer, by batch and net"), "axis-label", "")]:
            self.assertLessEqual({prefix + net for net in NETS}, set(texts(self.figures[name], role)), name)

    def test_the_methods_that_missed_the_goal_are_named_so_and_crossed(self):
        times = [claim for claim in self.results["claims"]["claims"] if "reached" in claim]
        missed = [unspaced(claim["title"] + "(missed the goal)") for claim in times if not claim["reached"]]
        self.assertTrue(0 < len(missed) < len(times))
        figure = self.figures["claims", "Time to train, by each method"]
        self.assertEqual([label for label in texts(figure, "axis-label") if "missed" in label], missed)
        self.assertEqual(len(figure["svg"]["crosses"]), 2 * len(missed))  # unfitted and calibrated


class InChromium(Exports, unittest.TestCase):
    start = staticmethod(start_browser)


class InFirefox(Exports, unittest.TestCase):
    start = Firefox
