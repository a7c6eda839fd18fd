"""Each option of reduce, map, scan, select and top reaches the library."""

import math
import unittest

from program import ProgramTest


class Computations(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("m.npy", [3, 1, 4, 1, 5, 9], shape=(2, 3))
        self.save("v.npy", [3, 1, 4, 1, 5, 9])


class Chains(Computations):
    def test_steps_feed_a_map(self):
        steps = "--let 'low = min[-1] (x)' --let 'gap=x - low' --let 'top=np.amax[1](gap)'"
        self.assert_prints(f"map 'gap * top' m.npy {steps}", "6 0 9\n0 32 64")

    def test_steps_feed_a_fold_and_its_mask(self):
        command = "reduce sum m.npy --axis 1 --let 'm=nanmean[1](x)' --where 'x >= m'"
        self.assert_prints(command, "7 14")

    def test_a_mean_that_may_overflow(self):
        steps = "--let 'safe=mean[0](3e38f + x)' --let 'quick=mean:may-overflow[0](3e38f + x)'"
        self.assert_prints(f"map 'safe < INFINITY ? quick : 0' v.npy {steps} --dtype f32", "inf")

    def test_a_step_that_is_wrong_is_named(self):
        for step, words in {
            "m": "NAME=OP[AXES](EXPR)",
            "m=mean(x)": "as in mean[1](x)",
            "m=sum (fmax(x, 0))": "as in sum[1](fmax(x, 0))",
            "m=mean[](x)": "list the axes",
            "m=mean[2](x)": "axis 2 is out of range",
            "m=sum[1](x)/(2)": "with nothing after it",
            "m=sum:may-overflow[1](x)": "only mean a flag",
            "m=middle[1](x)": "middle",
            "x=sum[1](x)": '"x" is given twice',
            "m=sum[1](m)": '"m" before it is defined',
        }.items():
            self.assert_fails(f"map x m.npy --let '{step}'", words)
        self.assert_fails("map x m.npy" + " --let a=x" * 16, "more than 15 times")


class OrderStatistics(Computations):
    def test_quantiles_make_a_new_first_axis(self):
        self.assert_prints("reduce quantile m.npy --axis 1 --q 0.25,1", "2 3\n4 9")
        self.assert_prints("reduce quantile m.npy --axis 1 --q 0.1,1 --method midpoint", "2 3\n4 9")

    def test_a_quantile_as_a_step(self):
        self.assert_prints("map x-q v.npy --let 'q=quantile:0.5:lower[0](x)'", "0 -2 1 -2 2 6")

    def test_top(self):
        self.assert_prints("top 3 v.npy --smallest --indices", "1 3 0")

    def test_what_is_refused(self):
        for command, words in {
            "reduce quantile v.npy": "needs --q",
            "reduce quantile v.npy --q 0.1,": "not a list of quantiles",
            "reduce quantile v.npy --q 0.1,1.5": "quantile 1.5 is not in",
            "reduce quantile v.npy --q nan": "quantile nan is not in",
            "reduce quantile v.npy --q 0 --method hazen": "choose from linear, lower",
            "reduce median v.npy --q 0.5": "only for quantile",
            "reduce median c64:5": "c64 has no median",
            "reduce bottom v.npy": "top K INPUT --smallest",
            "map x v.npy --let 'q=quantile[0](x)'": "takes one quantile",
            "map x v.npy --let 'q=quantile:0.1,0.9[0](x)'": "takes one quantile",
            "map x v.npy --let 'q=quantile:2[0](x)'": "quantile 2 is not in",
            "map x v.npy --let 'q=median:0.1[0](x)'": "only quantile",
            "map x v.npy --let 'q=top[0](x)'": "cannot be steps",
            "top": "needs K",
            "top -1 v.npy": "k: ",
            "top 4 m.npy": "k is 4",
        }.items():
            self.assert_fails(command, words)


class Reduce(Computations):
    def test_axes(self):
        self.assert_prints("reduce sum m.npy", "23")
        self.assert_prints("reduce sum m.npy --axis 1,0", "23")
        self.assert_prints("reduce sum m.npy --axis 0", "4 6 13")
        self.assert_prints("reduce --axis=-1 sum m.npy", "8 15")

    def test_order_is_logical_however_the_file_is_stored(self):
        self.save("f.npy", [3, 4, 1, 2], shape=(2, 2), fortran_order=True)  # [[3, 1], [4, 2]]
        self.assert_prints("reduce argmax f.npy", "2")
        self.assert_prints("reduce argmax f.npy --order column", "1")
        self.assert_prints("reduce argmax f.npy --order memory", "1")

    def test_ddof_and_skip_nan(self):
        self.save("n.npy", [1, math.nan, 3])
        self.assert_prints("reduce var n.npy", "nan")
        self.assert_prints("reduce var n.npy --skip-nan --ddof 1", "2")
        self.assert_prints("reduce nanvar n.npy --ddof 1", "2")

    def test_output_types(self):
        self.save("bytes.npy", [200, 100], "<u1")
        self.output("reduce sum bytes.npy --dtype u8 -o out.npy")
        self.assertEqual(self.load("out.npy"), ("|u1", (), [44]))

    def test_map_and_where(self):
        self.save("w.npy", [1, 10, 100], "<i4")
        command = "reduce sum m.npy w=w.npy t=1.5 --map 'x * w' --where 'x > t' --axis 1"
        self.assert_prints(command, "403 950")

    def test_map_type(self):
        self.output("reduce sum v.npy --map 'x / 2' --map-type i32 -o out.npy")
        self.assertEqual(self.load("out.npy"), ("<i8", (), [9]))


class ExpressionsOfIntegers(Computations):
    def assert_saves(self, command, expected):
        self.save("b.npy", [200, 100], "<u1")
        self.output(command + " b.npy -o out.npy")
        self.assertEqual(self.load("out.npy"), expected)

    def test_values_are_kept(self):
        self.assert_saves("reduce mean --map 'x / 400.0'", ("<f8", (), [0.375]))
        self.assert_saves("reduce sum --map 'x * x'", ("<u8", (), [50000]))
        self.assert_saves("reduce sum --map 'x - 300'", ("<i8", (), [-300]))
        self.assert_saves("reduce max --map 'x * x'", ("<i4", (), [40000]))
        self.assert_saves("map 'x / 400.0'", ("<f8", (2,), [0.5, 0.25]))

    def test_values_that_fit_keep_the_inputs_type(self):
        self.assert_saves("reduce max --map 'x / 2'", ("|u1", (), [100]))
        self.assert_saves("select --where 'x > 100' --map 'x + 1'", ("|u1", (1,), [201]))

    def test_a_negative_scalar_is_below_every_unsigned_element(self):
        self.save("u.npy", [1, 2, 3], "<u8")
        self.assert_prints("reduce count u.npy t=-5 --where 'x > t'", "3")
        self.assert_prints("reduce mean u.npy t=-5 --map 'x + t'", "-3")
        self.assert_prints("map 'x + t' u.npy t=-5", "-4 -3 -2")

    def test_only_map_type_wraps(self):
        self.save("b.npy", [200, 100], "<u1")
        self.assert_fails("map 'x * x' b.npy --dtype u8", "--map-type")
        self.assert_prints("map 'x * x' b.npy --dtype u8 --map-type u8", "64 16")

    def test_a_real_input_does_not_round_them(self):
        self.save("k.npy", [2**60, 2**60 + 1], "<i8")
        self.assert_prints("reduce argmax x=f32:2 k=k.npy --map k", "1")


class Map(Computations):
    def test_scalars_take_their_types(self):
        sizes = "map -- '-(int)(sizeof a * 1000 + sizeof b * 100 + sizeof c * 10 + sizeof d) - c' "
        self.assert_prints(sizes + "v.npy a=7 b=0.5 c=i16:1 d=true", " ".join(["-8422"] * 6))

    def test_where_leaves_zeros(self):
        self.assert_prints("map -x m.npy --where 'index1 != 1'", "-3 0 -4\n-1 0 -9")

    def test_random_inputs_depend_only_on_their_position(self):
        def values(command):
            return [float(word) for word in self.output(command).split()]

        first = values("map x x=f32:4000 y=f32:4000")
        self.assertEqual(first, values("map x x=f32:4000 y=f32:4000"))
        self.assertNotEqual(first, values("map x y=f32:4000 x=f32:4000"))
        self.assertTrue(-1 <= min(first) < -0.99 and 0.99 < max(first) < 1)
        self.assertLess(abs(sum(first) / len(first)), 0.05)
        self.assertGreater(len(set(first)), 3990)


class Groups(Computations):
    def test_offsets(self):
        self.save("offsets.npy", [0, 2, 2, 6], "<i4")
        self.assert_prints("reduce sum v.npy --offsets offsets.npy", "4 0 19")
        self.save("offsets.npy", [0, 4, 2, 6], "<i4")
        self.assert_fails("reduce sum v.npy --offsets offsets.npy", "offset")
        self.assert_fails("reduce sum v.npy --offsets i32:4", "cannot be random")

    def test_keys(self):
        self.save("keys.npy", [0, 1, 0, 1, 2, -1], "<i4")
        command = "reduce sum v.npy --keys keys.npy --bins 4"
        self.assert_fails(command, "5")
        self.assert_prints(command + " --drop-bad-keys", "7 2 5 0")

    def test_a_histogram_needs_only_keys(self):
        counts = [int(word) for word in self.output("reduce count --keys u8:4000 --bins 4").split()]
        self.assertEqual((len(counts), sum(counts)), (4, 4000))
        self.assertGreater(min(counts), 900)


class Scans(Computations):
    def test_scan(self):
        self.assert_prints("scan sum m.npy", "3 4 8\n1 6 15")
        self.assert_prints("scan sum m.npy --axis 0 --exclusive", "0 0 0\n3 1 4")

    def test_select(self):
        self.assert_prints("select m.npy t=3.5 --where 'x > t' --indices", "2 4 5")
        self.output("select m.npy t=3.5 --where 'x > t' -o out.npy")
        self.assertEqual(self.load("out.npy"), ("<f4", (3,), [4, 5, 9]))
        self.output("select m.npy t=9.5 --where 'x > t' -o out.npy")
        self.assertEqual(self.load("out.npy"), ("<f4", (0,), []))


if __name__ == "__main__":
    unittest.main()
