/**
 * Follows each table's columns through the source's exclusions and transforms, to keep hidden
 * columns hidden. {@link RuleValidator} refuses a rule that matches nothing, and {@link
 * HiddenColumnGuard} stops the task if a hidden column may have come back under another name. A
 * transform cannot do this itself, since it has no catalog and no offset.
 */
@NullMarked
package io.rowtide.source.capture.masking;

import org.jspecify.annotations.NullMarked;
