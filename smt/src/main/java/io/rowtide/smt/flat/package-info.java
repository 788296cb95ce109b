/** Events as flat rows. */
@NullMarked
package io.rowtide.smt.flat;

import org.jspecify.annotations.NullMarked;
