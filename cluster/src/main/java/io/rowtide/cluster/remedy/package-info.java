/**
 * Carries out the remedy that a person has chosen for a fault, and sees whether its tables go on.
 * It asks nothing: the command and the console do that, each in its own way.
 */
@NullMarked
package io.rowtide.cluster.remedy;

import org.jspecify.annotations.NullMarked;
