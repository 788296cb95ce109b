/** The syntax that the transforms' settings share. */
@NullMarked
package io.rowtide.smt.rule;

import org.jspecify.annotations.NullMarked;
