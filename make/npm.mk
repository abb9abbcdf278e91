.PHONY: npm-module npm-package test-npm

package: npm-package
test: test-npm

npm-module: engine $(NPM_PACKAGES)
	node npm/build.js release

npm-package: npm-module
	node npm/pack.js

test-npm: npm-package browser
	node npm/install-and-test.js
