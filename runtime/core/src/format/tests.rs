use super::*;

#[track_caller]
fn assert_strings(format: &Format, valid: &[&str], invalid: &[&str]) {
    for text in valid {
        assert!(format.accepts_string(text), "{text:?} is a valid {}", format.name);
    }
    for text in invalid {
        assert!(!format.accepts_string(text), "{text:?} is not a valid {}", format.name);
    }
}

#[test]
fn a_format_ignores_the_other_type() {
    assert!(UINT8.is_numeric() && UINT8.accepts_string("300"));
    assert!(!DATE.is_numeric() && DATE.accepts_number(Num::Int(300)));
}

#[test]
fn names_are_exact() {
    assert_eq!(named("date-time"), Some(&DATE_TIME));
    assert_eq!(named("Date-Time"), None);
    assert_ne!(named("int"), named("int64"));
}

#[test]
fn widths_end_where_their_types_do() {
    for (format, valid, invalid) in [
        (&INT8, ["-128", "127.0"], ["-129", "128"]),
        (&INT16, ["-32768", "32767"], ["32768", "0.5"]),
        (&INT32, ["-2147483648", "2147483647"], ["-2147483649", "2147483648"]),
        (&INT64, ["-9223372036854775808", "9223372036854775807"], ["-1e19", "9223372036854775808"]),
        (&INT, ["-9223372036854775808", "4294967296"], ["-1e19", "9223372036854775808"]),
        (&INT128, ["-1.7e38", "1.7e38"], ["-1.71e38", "1.71e38"]),
        (&UINT8, ["-0.0", "255"], ["-1", "256"]),
        (&UINT16, ["0", "65535"], ["1e-3", "65536"]),
        (&UINT32, ["0", "4294967295"], ["-1", "4294967296"]),
        (&UINT64, ["9e15", "18446744073709551615"], ["-1", "18446744073709551616"]),
        (&UINT, ["0", "18446744073709551615"], ["-1", "18446744073709551616"]),
        (&UINT128, ["0", "3.4e38"], ["-1", "3.402823669209385e38"]),
        (&FLOAT, ["1e-60", "3.4028235e38"], ["-3.5e38", "3.4028236e38"]),
    ] {
        let accepts = |text: &str| format.accepts_number(Num::of(&text.parse().unwrap()));
        assert_eq!(valid.map(accepts), [true; 2], "{format:?}");
        assert_eq!(invalid.map(accepts), [false; 2], "{format:?}");
    }
    assert!(DOUBLE.accepts_number(Num::Float(f64::MAX)));
    assert!(!DOUBLE.accepts_number(Num::Float(f64::INFINITY)));
}

#[test]
fn a_float_that_has_lost_digits_fits_no_width_of_64_bits() {
    let accepts =
        |format: &Format, text: &str| format.accepts_number(Num::of(&text.parse().unwrap()));
    for format in [&INT64, &INT, &UINT64, &UINT] {
        assert!(accepts(format, "9007199254740991.0") && accepts(format, "9007199254740993"));
        for text in ["9007199254740992.0", "9007199254740993.5", "1e18", "-9223372036854775809"] {
            assert!(!accepts(format, text), "{text} as {}", format.name);
        }
    }
    assert!(accepts(&INT128, "-9223372036854775809"));
    assert!(!accepts(&INT128, "-170141183460469231731687303715884105729"));
}

#[test]
fn the_formats_of_schemars() {
    assert_strings(&IP, &["203.0.113.9", "2001:db8::"], &["203.0.113", "example.org", "[::1]"]);
    assert_strings(
        &PARTIAL_TIME,
        &["05:06:07", "05:06:07.000000008", "05:44:60"],
        &["05:06:07Z", "05:06:07+01:00", "05:06", "24:00:00", "05:06:61", "05:06:07."],
    );
    assert_strings(
        &PARTIAL_DATE_TIME,
        &["2027-03-04T05:06:07", "2028-02-29T23:59:60.5"],
        &["2027-03-04T05:06:07Z", "2027-02-29T05:06:07", "2027-03-04 05:06:07", "2027-03-04"],
    );
    let zoned =
        |suffix: &str| ZONED_DATE_TIME.accepts_string(&format!("2027-03-04T05:06:07{suffix}"));
    for suffix in
        ["-03:00[America/Argentina/Buenos_Aires]", "Z[!Etc/GMT+1][u-ca=a-b]", "+05:45[+05:45]"]
    {
        assert!(zoned(suffix), "{suffix}");
    }
    for suffix in
        ["Z", "[UTC]", "Z[]", "Z[a//b]", "Z[a/..]", "Z[u-ca=a]", "Z[UTC][UTC]", "Z[+5]", "Z[UTC"]
    {
        assert!(!zoned(suffix), "{suffix}");
    }
}

#[test]
fn a_host_name_has_nothing_that_browsers_drop_or_replace() {
    for odd in
        "\u{200B}\u{AD}\u{FEFF}\u{2060}\u{FE0F}\u{34F}\u{E0100}\u{212A}\u{F900}①²™ﬁａＡª".chars()
    {
        assert_strings(
            &IDN_HOSTNAME,
            &[],
            &[&format!("a{odd}b.example"), &format!("ü{odd}.example")],
        );
        assert_strings(&IDN_EMAIL, &[], &[&format!("me@a{odd}b.example")]);
    }
    assert_strings(&IDN_HOSTNAME, &["BÜCHER.example", "ΟΔΟΣ.example", "a\u{FF0E}b"], &[]);
}

#[test]
fn dates_and_times() {
    assert_strings(
        &DATE,
        &["2000-02-29", "0000-02-29", "2027-12-31"],
        &["1900-02-29", "2027-09-31", "2027-1-011", "２027-01-01"],
    );
    assert_strings(
        &TIME,
        &["00:00:00z", "05:44:60.25+05:45", "18:59:60-05:00"],
        &["23:59:60+05:45", "10:00:00.Z", "10:00Z", "10:00:00+0100", "10:00:00", "Z"],
    );
    assert_strings(
        &DATE_TIME,
        &["2027-03-04t05:06:07.8-09:10"],
        &["2027-03-04 05:06:07Z", "2027-03-04T", "2027-02-30T05:06:07Z"],
    );
    assert_strings(
        &DURATION,
        &["P3M", "P3M1DT5M", "P52W", "PT2M1S"],
        &["P1D1D", "P1Y1D", "PT1HM", "PY", "P1DTT1H", "P1W1D", "PT1S1", "P1DT"],
    );
}

#[test]
fn mailboxes() {
    let long_local = format!("{}@example.org", "x".repeat(65));
    assert_strings(
        &EMAIL,
        &["o'neil+x=y@localhost", r#""a\"b"@example.org"#, r#"""@example.org"#, "a@[ipv6:1::2]"],
        &[r#""a"b"@x.org"#, r#""a\"@x.org"#, "a@b@x.org", "é@x.org", "a@[::1]", &long_local],
    );
    assert_strings(&IDN_EMAIL, &["é@bücher.example"], &["é.@x.org", "é@☃.org", "\"\\é\"@x.org"]);
}

#[test]
fn hosts() {
    assert_strings(
        &HOSTNAME,
        &["r3---sn.example", "XN--BCHER-KVA.example", "ab--c.xn--bcher-kva"],
        &["bücher.example", "xn--n3h.example", "xn--.example", "a.-b", "a_b"],
    );
    assert_strings(
        &IDN_HOSTNAME,
        &["Bücher.example", "ab--c.example", "faß.example", "שלום.example"],
        &["☃.example", "üb--c", "a\u{20D0}", "\u{1100}", "1a.שלום", "ü_", "\u{628}\u{6F1}\u{661}"],
    );
    assert_strings(&IPV4, &["203.0.113.9"], &["203.0.113.09", "203.0.113"]);
    assert_strings(&IPV6, &["2001:db8::", "1:2:3:4:5:6:7::"], &["1:2:3:4:5:6:7:8::", "::g"]);
}

#[test]
fn identifiers() {
    assert_strings(&URI, &["a:", "s3://b/k?v=%2F#f"], &["/b", "s3://b/é", "s3://b/#f#g"]);
    assert_strings(&URI_REFERENCE, &["../b?c"], &["é", "%1"]);
    assert_strings(&IRI, &["s3://é/é?\u{E000}"], &["é", "s3://b/\u{E000}"]);
    assert_strings(&IRI_REFERENCE, &["é#é"], &["é é"]);
    assert_strings(
        &URI_TEMPLATE,
        &["/é[1]#{a}{?b*,c.d:9999}"],
        &["{a{b}}", "{a:1*}", "{a-b}", "{!a}", "{a.}", "50%", "<{a}>", "{a:+1}"],
    );
    assert_strings(
        &UUID,
        &["01234567-89ab-cdef-0123-456789ABCDEF"],
        &["01234567-89ab-cdef-0123-456789ABCDEG", "01234567089ab-cdef-0123-456789ABCDEF"],
    );
    assert_strings(&JSON_POINTER, &["", "/~01"], &["~0", "/~~0"]);
    assert_strings(&RELATIVE_JSON_POINTER, &["0", "10#", "3/~1"], &["00", "#", "1a", "1/~"]);
}

#[test]
fn regular_expressions() {
    assert_strings(
        &REGEX,
        &[
            r"^(?:a|b)*?[\d-][\--a]\p{Lu}\P{sc=Grek}{2,}$",
            r"\2(a)(b)\k<\u{6e}>(?<n>c)",
            r"(?<n>a)|(?:(?<n>b)|(?<n>c))",
            r"(?i-s:a)[\ud83d\ude00-\u{1F601}]",
            "a{9,0010}",
        ],
        &[
            "a**",
            "a{2,1}",
            "a{,1}",
            "(?=a)*",
            ")(",
            "[b-a]",
            r"[\d-a]",
            r"(a)\2",
            r"\k<n>",
            r"\p{lu}",
            r"\p{sc=Zmth}",
            r"\u{110000}",
            "(?<1>a)",
            "(?ii:a)",
            "(?<n>(?<n>a))",
            "(?<n>a|(?<n>b))",
            "(?:(?<n>a)|b)(?:c|(?<n>d))",
        ],
    );
}

#[test]
fn long_regular_expressions_need_no_stack_and_no_pairwise_work() {
    const COUNT: usize = 200_000;
    let nested = "(".repeat(COUNT) + &")".repeat(COUNT);
    assert!(REGEX.accepts_string(&nested));
    assert!(!REGEX.accepts_string(&nested[1..]));
    assert!(REGEX.accepts_string(&"(?<n>a)|".repeat(COUNT)));
}
