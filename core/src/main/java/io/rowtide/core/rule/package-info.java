/**
 * Reads the rules of Rowtide's transforms, and says what they do to a table's columns. The
 * transforms act on {@link TransformRules}. The connectors and the command read the same rules from
 * a connector's config, through {@link TransformConfig}, to check that hidden columns stay hidden.
 */
@NullMarked
package io.rowtide.core.rule;

import org.jspecify.annotations.NullMarked;
