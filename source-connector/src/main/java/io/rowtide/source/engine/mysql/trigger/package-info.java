/** Trigger capture from MySQL and MariaDB. */
@NullMarked
package io.rowtide.source.engine.mysql.trigger;

import org.jspecify.annotations.NullMarked;
