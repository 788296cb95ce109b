/** Works out which indexes a mirror is to have. */
@NullMarked
package io.rowtide.sink.apply.index;

import org.jspecify.annotations.NullMarked;
