package spelling

import (
	"fmt"
	"testing"
)

func TestDemangle(t *testing.T) {
	for mangled, want := range map[string]string{
		"_ZNK4farm4Barn4sizeEv":              "farm::Barn::size [] const",
		"_ZN4farm4BarnC2EiPKc":               "farm::Barn::Barn [int char const*] ",
		"_ZN4farm3BoxIiED1Ev":                "farm::Box::~Box [] ",
		"_ZN4farm4BarnplERKS0_":              "farm::Barn::operator+ [farm::Barn const&] ",
		"_ZNK4farm4BarncvbEv":                "farm::Barn::operator bool [] const",
		"_ZN12_GLOBAL__N_14Silo4fillEPFviiE": "Silo::fill [void (*)(int, int)] ",
		"_ZNSt3__14swapIiEEvRT_S2_":          "std::swap [int& int&] ",
		"_ZL4feedi.cold":                     "feed [int] ",
		"_ZN4farm4nameB5cxx11Ev":             "farm::name [] ",
		"_ZThn8_N4farm4Barn4openEv":          "farm::Barn::open [] ",
		"_ZZN4farm4sortEiENKUlvE_clEv":       "farm::sort [int] ",
		"_ZTVN4farm4BarnE":                   "farm::Barn",
		"_ZN4farm4Barn2IDE":                  "farm::Barn::ID",
		"_ZN4farm3putENS_4PairIicEEz":        "farm::put [farm::Pair<int, char> ...] ",
		"_ZNO4farm4Barn4takeEv":              "farm::Barn::take [] &&",
		"_ZN4farm":                           "",
	} {
		d, _ := Demangle(mangled)
		got := d.Name
		if d.IsFunction {
			got = fmt.Sprint(d.Name, " ", d.Parameters, " ", d.Qualifiers)
		}
		if got != want {
			t.Errorf("%s is %q, want %q", mangled, got, want)
		}
	}
}

func TestTheClosestOverloadFitsBest(t *testing.T) {
	for _, c := range []struct {
		mangled string
		// fitting are worst first.
		fitting, misfits []string
	}{
		{"_Z1fj", []string{"($0...)", "($0)", "(unsigned)"}, []string{"(int)", "()", "(unsigned,int)", "(unsigned)const"}},
		{"_Z1fN1a1VIiLi4EEE", []string{"(a::V<char>)", "(b::V<int,4>)", "(a::V<int,4>)"}, []string{"(a::V<int,4>&)"}},
		{"_ZNKR1A1fEv", []string{"()const&&", "()const&"}, []string{"()&"}},
		{"_Z1fPKcz", []string{"(char const*...)"}, []string{"(char const*)", "(int...)"}},
	} {
		d, _ := Demangle(c.mangled)
		worse := 0
		for _, declared := range c.fitting {
			fit := d.Fit(declared)
			if fit <= worse {
				t.Errorf("%s fits %s with %d, after %d", c.mangled, declared, fit, worse)
			}
			worse = fit
		}
		for _, declared := range c.misfits {
			if d.Fit(declared) != 0 {
				t.Errorf("%s fits %s", c.mangled, declared)
			}
		}
	}
}
