/** MySQL and MariaDB as targets. */
@NullMarked
package io.rowtide.sink.mysql;

import org.jspecify.annotations.NullMarked;
