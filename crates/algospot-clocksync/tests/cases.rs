fn main() {
    judge_testkit::solution!().test_cases()
}
