package io.rowtide.tests.contract;

/**
 * Every type of a source. Each line is a type, then its values as SQL, with a bar before each.
 *
 * @param setup statements for the session that creates and fills the tables
 * @param fitting what every target must hold without a setting
 * @param beyond what some target has no type for
 */
record TypeSamples(String setup, String fitting, String beyond) {}
