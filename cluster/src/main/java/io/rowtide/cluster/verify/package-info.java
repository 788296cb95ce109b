/**
 * Compares mirrors with their source tables, value for value, while both may be changing. A row
 * counts as different only if it still differs after the sink has had time to catch up.
 */
@NullMarked
package io.rowtide.cluster.verify;

import org.jspecify.annotations.NullMarked;
