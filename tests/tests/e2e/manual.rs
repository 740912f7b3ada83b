//! The pages of the manual that start a real harness.

use flicker_tests::manual::check_page;

#[test]
fn the_readme_and_the_tutorial_end_in_a_verified_sync() {
    for page in ["README.md", "docs/tutorial.md"] {
        assert!(check_page(page, true) > 0);
    }
}
