/** The transforms' settings, which connectors also read to check them. */
@NullMarked
package io.rowtide.core.rule;

import org.jspecify.annotations.NullMarked;
