/** MySQL and MariaDB as targets. */
@NullMarked
package io.rowtide.sink.store.jdbc.engine.mysql;

import org.jspecify.annotations.NullMarked;
